"""Python."""

from collections.abc import Iterator

import tree_sitter_python
from tree_sitter import Node

from hive_tui.addons.code.grammars.grammar import Grammar, line, text
from hive_tui.addons.code.outline import Import

_SYMBOLS = """
(function_definition name: (identifier) @name) @function
(class_definition name: (identifier) @name) @class
(module (expression_statement (assignment left: (identifier) @name) @variable))
"""
_ENTRIES = """
(module (if_statement condition: (comparison_operator (identifier) @_left (string (string_content) @name))
  (#eq? @_left "__name__") (#eq? @name "__main__")) @main)
(decorator (call function: (attribute attribute: (identifier) @_verb) arguments: (argument_list . (string) @name))
  (#any-of? @_verb "route" "get" "post" "put" "patch" "delete" "websocket") (#match? @name "^.?./")) @route
(decorated_definition (decorator (call function: (attribute attribute: (identifier) @_verb)))
  definition: (function_definition name: (identifier) @name) @command (#any-of? @_verb "command" "group"))
"""


def _imports(node: Node) -> Iterator[Import]:
    names = [text(each.child_by_field_name("name") or each) for each in node.children_by_field_name("name")]
    if module := text(node.child_by_field_name("module_name")):
        yield from (Import(module, line(node), name) for name in names or [""])
    else:
        yield from (Import(name, line(node)) for name in names)


def python() -> Grammar:
    return Grammar(
        tree_sitter_python.language(),
        symbols=_SYMBOLS,
        entries=_ENTRIES,
        names="(identifier)",
        imports="[(import_statement) (import_from_statement)] @import",
        read_import=_imports,
    )
