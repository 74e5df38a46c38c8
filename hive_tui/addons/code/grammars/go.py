"""Go."""

import tree_sitter_go

from hive_tui.addons.code.grammars.grammar import Grammar, line, text
from hive_tui.addons.code.outline import Import

_RECEIVER = "(type_identifier) @owner (generic_type type: (type_identifier) @owner)"
_SYMBOLS = f"""
(function_declaration name: (_) @name) @function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: [{_RECEIVER} (pointer_type [{_RECEIVER}])]))
  name: (_) @name) @method
(type_spec name: (_) @name type: (struct_type)) @struct
(type_spec name: (_) @name type: (interface_type)) @interface
(type_spec name: (_) @name) @type
(type_alias name: (_) @name) @type
(const_spec name: (identifier) @name) @variable
(var_spec name: (identifier) @name) @variable
"""
_ENTRIES = """
(function_declaration name: (_) @name (#eq? @name "main")) @main
(call_expression function: (selector_expression field: (_) @_verb)
  arguments: (argument_list . (interpreted_string_literal) @name . (_))
  (#match? @_verb "(?i)^(handle|handlefunc|get|post|put|patch|delete)$") (#match? @name "^.([A-Z]+ )?/")) @route
"""


def go() -> Grammar:
    return Grammar(
        tree_sitter_go.language(),
        symbols=_SYMBOLS,
        entries=_ENTRIES,
        names="(identifier) (field_identifier) (type_identifier)",
        imports="(import_spec path: (_) @import)",
        read_import=lambda node: [Import(text(node)[1:-1], line(node))],
    )
