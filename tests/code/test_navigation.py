"""Structure, entry points, dependencies and impact, in each language."""

import pytest

from hive_tui.link.errors import HiveError
from tests.code.projects import GO, PYTHON, RUST, SCRIPT, write


def paths(rows):
    return [row["path"] for row in rows]


def outline(hive, path):
    return [(each["name"], each["kind"]) for each in hive.call("code", "structure", path=path)["symbols"]]


def entries(hive, **params):
    found = hive.call("code", "entry_points", **params)["entry_points"]
    return [(each["kind"], each["name"], each["path"]) for each in found]


def test_a_newcomer_walks_down_from_the_root_to_a_definition(hive):
    write(hive.repo, PYTHON)
    top = hive.call("code", "structure")
    assert [(each["path"], each["files"]) for each in top["folders"]] == [("src/shop", 5), ("tests", 1)]
    assert paths(top["files"]) == ["README.md", "pyproject.toml"]
    package = hive.call("code", "structure", path="src/shop", limit=4)
    assert package["files"][3] == {
        "path": "src/shop/money.py",
        "lines": 12,
        "defines": ["round_cents", "currency_sign"],
    }
    assert package["left_out"] == {"files": 1}
    assert hive.call("code", "structure", path="src/shop/cart.py")["symbols"] == [
        {"name": "Cart", "kind": "class", "line": 5, "end_line": 10, "signature": "class Cart"},
        {
            "name": "Cart.total",
            "kind": "method",
            "line": 7,
            "end_line": 10,
            "signature": "def total(self, lines)",
        },
    ]


def test_python_imports_and_entry_points(hive):
    write(hive.repo, PYTHON)
    web = hive.call("code", "dependencies", path="src/shop/web.py", depth=3)
    assert paths(web["imports"]) == ["src/shop/__init__.py", "src/shop/cart.py", "src/shop/money.py"]
    assert (paths(web["imported_by"]), web["external"]) == (["tests/test_web.py"], ["flask"])
    assert "layout" in web["heuristic"]
    assert hive.call("code", "dependencies", path="src/shop/cart.py")["unresolved"] == [".missing"]
    total = hive.call("code", "dependencies", symbol="Cart.total")
    assert total["uses"] == [{"path": "src/shop/money.py", "line": 6, "symbol": "round_cents"}]
    assert total["used_by"] == [{"path": "src/shop/web.py", "line": 9, "symbol": "checkout"}]
    route = ("route", "/checkout", "src/shop/web.py")
    assert entries(hive) == [
        ("program", "shop", "src/shop/cli.py"),
        ("main", "__main__", "src/shop/cli.py"),
        route,
    ]
    assert entries(hive, query="voucher") == [route]


def test_impact_of_a_file_a_symbol_and_of_what_is_uncommitted(hive):
    write(hive.repo, PYTHON)
    hive.git("add", ".")
    hive.git("commit", "-qm", "Shop")
    money = hive.call("code", "impact", path="src/shop/money.py", depth=2)
    assert money["affected"] == [
        {"path": "src/shop/cart.py", "depth": 1, "via": "src/shop/money.py"},
        {"path": "src/shop/__init__.py", "depth": 2, "via": "src/shop/cart.py"},
    ]
    assert (money["deeper"], money["tests"]) == (1, ["tests/test_web.py"])
    rounding = hive.call("code", "impact", symbol="round_cents")
    assert rounding["used_by"] == [{"path": "src/shop/cart.py", "line": 10, "symbol": "Cart.total"}]
    assert hive.call("code", "impact", symbol="currency_sign")["tests"] == []
    assert hive.call("code", "impact")["changed"] == []
    (hive.repo / "src/shop/web.py").unlink()
    deleted = hive.call("code", "impact")
    assert (deleted["changed"], deleted["tests"]) == (["src/shop/web.py"], ["tests/test_web.py"])


def test_javascript_and_typescript(hive):
    write(hive.repo, SCRIPT)
    server = hive.call("code", "dependencies", path="src/server.ts")
    assert paths(server["imports"]) == ["packages/text/src/index.ts", "src/cart/index.ts", "src/page.tsx"]
    assert (paths(server["imported_by"]), server["external"]) == (["bin/till.cjs"], ["express"])
    assert outline(hive, "src/cart/cart.ts") == [
        ("Line", "interface"),
        ("Cart", "class"),
        ("Cart.total", "method"),
    ]
    assert outline(hive, "src/page.tsx") == [("Page", "function")]
    assert outline(hive, "bin/till.cjs") == [("go", "function")]
    assert paths(hive.call("code", "impact", symbol="total")["used_by"]) == ["src/page.tsx", "src/server.ts"]
    assert [each for each in entries(hive) if each[0] != "library"] == [
        ("program", "till", "bin/till.cjs"),
        ("script", "dev", "src/server.ts"),
        ("main", "#!/usr/bin/env node", "bin/till.cjs"),
        ("route", "/cart", "src/server.ts"),
    ]


def test_go(hive):
    write(hive.repo, GO)
    main = hive.call("code", "dependencies", path="main.go", depth=2)
    assert (paths(main["imports"]), main["external"]) == (["cart/cart.go", "cart/round.go"], ["net/http"])
    assert outline(hive, "cart/cart.go") == [("Cart", "struct"), ("Cart.Total", "method")]
    rounding = hive.call("code", "impact", path="cart/round.go")
    assert (paths(rounding["affected"]), rounding["tests"]) == (
        ["cart/cart.go", "main.go"],
        ["cart/cart_test.go"],
    )
    assert entries(hive) == [("main", "main", "main.go"), ("route", "GET /cart", "main.go")]


def test_rust(hive):
    write(hive.repo, RUST)
    cart = hive.call("code", "dependencies", path="src/cart.rs")
    assert (paths(cart["imports"]), cart["external"]) == (
        ["src/money/mod.rs", "src/money/round.rs"],
        ["std::fmt"],
    )
    assert paths(cart["imported_by"]) == ["src/lib.rs", "src/main.rs"]
    assert outline(hive, "src/cart.rs") == [("Cart", "struct"), ("Cart.total", "method"), ("tests", "module")]
    assert paths(hive.call("code", "impact", symbol="Cart::total")["used_by"]) == ["src/main.rs"]
    assert entries(hive) == [("main", "main", "src/main.rs"), ("route", "/cart", "src/main.rs")]


def test_what_was_not_understood_is_said_and_wrong_names_are_refused(hive):
    write(
        hive.repo,
        {"half.py": "def whole():\n    pass\ndef (:\n", "core.clj": "(ns core)", "package.json": "[]"},
    )
    assert [each.split()[0] for each in hive.call("code", "structure")["problems"]] == [
        "half.py",
        "package.json",
    ]
    assert outline(hive, "half.py") == [("whole", "function")]
    blind = hive.call("code", "impact", path="core.clj")
    assert blind["not_parsed"] == ["core.clj"]
    assert blind["problems"][0].startswith("package.json is not a valid manifest")
    for path in ("nowhere.py", "..", str(hive.root), "a\0b", "x" * 3000):
        with pytest.raises(HiveError, match="There is no code at"):
            hive.call("code", "dependencies", path=path)
    with pytest.raises(HiveError, match="No definition of `hole`"):
        hive.call("code", "impact", symbol="hole")
    with pytest.raises(HiveError, match="needs a `path` or a `symbol`"):
        hive.call("code", "dependencies")
