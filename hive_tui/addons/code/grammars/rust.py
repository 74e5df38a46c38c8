"""Rust."""

from collections.abc import Iterator

import tree_sitter_rust
from tree_sitter import Node

from hive_tui.addons.code.grammars.grammar import Grammar, line, text
from hive_tui.addons.code.outline import Import

_SYMBOLS = """
(function_item name: (_) @name) @function
(function_signature_item name: (_) @name) @function
(struct_item name: (_) @name) @struct
(enum_item name: (_) @name) @enum
(trait_item name: (_) @name) @trait
(type_item name: (_) @name) @type
(const_item name: (_) @name) @variable
(static_item name: (_) @name) @variable
(macro_definition name: (_) @name) @macro
(mod_item name: (_) @name body: (_)) @module
(impl_item type: [(type_identifier) @name (generic_type type: (_) @name) (scoped_type_identifier name: (_) @name)])
  @scope
"""
_ENTRIES = """
(source_file (function_item name: (_) @name (#eq? @name "main")) @main)
(attribute (identifier) @_verb arguments: (token_tree . (string_literal) @name)
  (#any-of? @_verb "get" "post" "put" "patch" "delete" "route")) @route
(call_expression function: (field_expression field: (_) @_verb) arguments: (arguments . (string_literal) @name @route)
  (#eq? @_verb "route"))
"""
_IMPORTS = """
(use_declaration argument: (_) @import)
(mod_item !body) @import
([(scoped_identifier) (scoped_type_identifier)] @import (#match? @import "^(crate|super)::"))
"""
_PARTS = ("scoped_identifier", "scoped_type_identifier", "scoped_use_list", "use_wildcard", "use_as_clause")


def _paths(node: Node) -> Iterator[list[str]]:
    """`a::{b, c::*}` is `a::b` and `a::c`."""
    if node.type == "use_list":
        for child in node.named_children:
            if not child.is_extra:
                yield from _paths(child)
    elif node.type == "scoped_use_list":
        start = text(node.child_by_field_name("path")).split("::")
        yield from (
            start + [part for part in rest if part != "self"] for rest in _paths(node.named_children[-1])
        )
    elif node.type in ("use_as_clause", "use_wildcard") and node.named_children:
        yield from _paths(node.named_children[0])
    else:
        yield text(node).split("::")


def _imports(node: Node) -> Iterator[Import]:
    if node.parent and node.parent.type in _PARTS:
        return
    inline, outer = list[str](), node
    while outer.parent and (outer := outer.parent):
        if outer.type == "mod_item":
            inline.insert(0, text(outer.child_by_field_name("name")))
    declared = node.type == "mod_item"
    for path in [["self", text(node.child_by_field_name("name"))]] if declared else _paths(node):
        # Inside `mod tests { }`, `super` is this very file.
        start = ["self", *inline] if inline and path[0] in ("self", "super") else []
        yield Import("::".join(part.strip() for part in start + path if part), line(node))


def rust() -> Grammar:
    return Grammar(
        tree_sitter_rust.language(),
        symbols=_SYMBOLS,
        entries=_ENTRIES,
        names="(identifier) (field_identifier) (type_identifier)",
        imports=_IMPORTS,
        read_import=_imports,
    )
