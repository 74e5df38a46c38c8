"""Small projects, one for each language."""

from textwrap import dedent


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(dedent(text).lstrip("\n"))


PYTHON = {
    "pyproject.toml": '[project]\nname = "shop"\n[project.scripts]\nshop = "shop.cli:main"\n',
    "src/shop/__init__.py": "from .cart import Cart\n",
    "src/shop/money.py": '''
        import decimal

        CENT = decimal.Decimal("0.01")


        def round_cents(amount):
            """Half a cent goes to the even neighbour."""
            return amount.quantize(CENT)


        def currency_sign():
            return "€"  # round_cents is not used here
    ''',
    "src/shop/cart.py": """
        from . import money
        from .missing import nothing


        class Cart:
            # The sum of the lines, with the voucher taken off.
            def total(self, lines):
                def price(line):
                    return line.price
                return money.round_cents(sum(map(price, lines)))
    """,
    "src/shop/web.py": """
        import flask
        from shop import Cart

        app = flask.Flask(__name__)


        @app.post("/checkout")
        def checkout():
            return Cart().total([])
    """,
    "src/shop/cli.py": """
        def main():
            print("Forgot your password? We will email a link.")


        if __name__ == "__main__":
            main()
    """,
    "tests/test_web.py": "import shop.web as web\n\n\ndef test_checkout():\n    assert web.checkout() == 0\n",
}
SCRIPT = {
    "package.json": '{"name": "till", "bin": "./bin/till.cjs", "scripts": {"dev": "tsx src/server.ts"}}',
    "bin/till.cjs": "#!/usr/bin/env node\nconst server = require('../src/server');\nexports.go = () => server;\n",
    "src/server.ts": """
        import express from "express";
        import { Cart } from "./cart/index.js";
        import { pad } from "@till/text";
        express().get("/cart", (request, reply) => reply.send(new Cart().total()));
        const page = () => import("@/page");
        fetcher.get("/not-a-route");
    """,
    "src/cart/index.ts": 'export * from "./cart";\n',
    "src/cart/cart.ts": "export interface Line {}\nexport class Cart {\n  total(): number { return 0 }\n}\n",
    "src/page.tsx": 'import { Cart } from "./cart";\nexport const Page = () => <p>{new Cart().total()}</p>;\n',
    "packages/text/package.json": '{"name": "@till/text", "main": "dist/index.js"}',
    "packages/text/src/index.ts": "export function pad() {}\n",
}
GO = {
    "go.mod": "module example.com/till\n",
    "main.go": """
        package main

        import (
            "net/http"
            c "example.com/till/cart"
        )

        func main() {
            http.HandleFunc("GET /cart", nil)
            new(c.Cart).Total()
        }
    """,
    "cart/cart.go": "package cart\n\ntype Cart struct{}\n\nfunc (c *Cart) Total() int { return round(1) }\n",
    "cart/round.go": "package cart\n\nfunc round(n int) int { return n }\n",
    "cart/other.go": "package cart\n\nconst Unrelated = 1\n",
    "cart/cart_test.go": "package cart\n\nfunc TestTotal() { Cart{}.Total() }\n",
}
RUST = {
    "Cargo.toml": '[package]\nname = "shop-till"\n',
    "src/lib.rs": "pub mod cart;\npub mod money;\n",
    "src/main.rs": 'use shop_till::cart::{self, Cart};\n#[get("/cart")]\nfn show() {}\nfn main() { Cart.total(); }\n',
    "src/cart.rs": """
        use std::fmt;
        use crate::{money::round::cents as round};
        pub struct Cart;
        impl Cart {
            pub fn total(&self) -> u32 { round(super::money::ZERO) }
        }
        mod tests {
            use super::*;
        }
    """,
    "src/money/mod.rs": "pub mod round;\npub const ZERO: u32 = 0;\n",
    "src/money/round.rs": "pub fn cents(n: u32) -> u32 { n }\n",
}
