"""The answers of `dependencies` and `impact`."""

import bisect
from dataclasses import dataclass
from typing import Any

from hive_tui.addons.code.graph import Graph, reach
from hive_tui.addons.code.outline import Symbol
from hive_tui.addons.code.overview import cut, is_test

BY_LAYOUT = (
    "Imports are matched to files by the usual layout; computed imports and build settings are not followed."
)
BY_NAME = f"Uses are matched by name, not by type, in files that are joined by imports. {BY_LAYOUT}"


@dataclass(frozen=True)
class Place:
    path: str
    line: int
    symbol: str | None


def dependencies(
    graph: Graph, paths: list[str], symbol: str | None, depth: int, limit: int
) -> dict[str, Any]:
    if symbol:
        defined = graph.tree.definitions(symbol, paths)
        lists = cut(
            limit, definitions=_places(defined), uses=_needed(graph, defined), used_by=_uses(graph, defined)
        )
        return lists | _caveats(graph, BY_NAME, paths=[path for path, _ in defined])
    outside = {module for path in paths for module in graph.outside[path]}
    lists = cut(
        limit,
        imports=reach(graph.imports, paths, depth),
        imported_by=reach(graph.importers, paths, depth),
        external=sorted(module for module in outside if not module.startswith(".")),
        unresolved=sorted(module for module in outside if module.startswith(".")),
    )
    return lists | _caveats(graph, BY_LAYOUT, paths)


def impact(graph: Graph, paths: list[str], symbol: str | None, depth: int, limit: int) -> dict[str, Any]:
    changed: dict[str, list[Any]] = {"changed": paths}
    if symbol:
        defined = graph.tree.definitions(symbol, paths)
        uses = _uses(graph, defined)
        changed, paths = (
            {"definitions": _places(defined), "used_by": uses},
            sorted({use.path for use in uses}),
        )
    reached = reach(graph.importers, paths)
    tests = [path for path in [*paths, *(each.path for each in reached)] if is_test(path)]
    affected = [each for each in reached if not is_test(each.path)]
    near = [each for each in affected if each.depth <= depth]
    answer = cut(limit, **changed, affected=near, tests=tests) | {"deeper": len(affected) - len(near)}
    return answer | _caveats(graph, BY_NAME if symbol else BY_LAYOUT, paths)


def _caveats(graph: Graph, heuristic: str, paths: list[str]) -> dict[str, Any]:
    """An empty answer about a file that was not parsed must not pass for "nothing depends on it"."""
    files = graph.tree.files
    blind = [path for path in paths if not files[path].source.language or files[path].outline.problem]
    gaps = {"not_parsed": blind, "problems": list(graph.problems.values())}
    return {"heuristic": heuristic} | {name: rows[:20] for name, rows in gaps.items() if rows}


def _places(defined: list[tuple[str, Symbol]]) -> list[Place]:
    return [Place(path, symbol.line, symbol.name) for path, symbol in defined]


def _uses(graph: Graph, defined: list[tuple[str, Symbol]]) -> list[Place]:
    homes, word = {path for path, _ in defined}, defined[0][1].word
    found = []
    for path in [*sorted(homes), *(each.path for each in reach(graph.importers, homes))]:
        outline = graph.tree.files[path].outline
        if lines := outline.names.get(word):
            around = {line: each.name for each in outline.symbols for line in _within(lines, each)}
            found += [Place(path, line, around.get(line)) for line in lines]
    return found


def _needed(graph: Graph, defined: list[tuple[str, Symbol]]) -> list[Place]:
    files, found = graph.tree.files, list[tuple[str, Symbol]]()
    for home, symbol in defined:
        names = files[home].outline.names
        for path in [
            home,
            *(each.path for each in reach(graph.imports, [home], 2)),
        ]:  # 2: through a re-export
            symbols = files[path].outline.symbols
            found += [(path, each) for each in symbols if _within(names.get(each.word, ()), symbol)]
    return _places(list(dict.fromkeys(found)))


def _within(lines: tuple[int, ...], symbol: Symbol) -> tuple[int, ...]:
    return lines[bisect.bisect_left(lines, symbol.line) : bisect.bisect_right(lines, symbol.end_line)]
