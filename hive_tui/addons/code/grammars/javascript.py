"""JavaScript, and TypeScript as an extension of it."""

import tree_sitter_javascript
import tree_sitter_typescript
from tree_sitter import Node

from hive_tui.addons.code.grammars.grammar import Grammar, line, text
from hive_tui.addons.code.outline import Import

_FUNCTION = "[(arrow_function) (function_expression)]"
_SYMBOLS = f"""
(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(class_declaration name: (_) @name) @class
(class_body (method_definition name: (_) @name) @method)
(variable_declarator name: (identifier) @name value: {_FUNCTION}) @function
(assignment_expression left: (member_expression object: (_) @_on property: (_) @name) right: {_FUNCTION}
  (#any-of? @_on "exports" "module.exports")) @function
(export_statement (lexical_declaration (variable_declarator name: (identifier) @name) @variable))
"""
_FIELDS = f"(field_definition property: (_) @name value: {_FUNCTION}) @method"
_TYPES = f"""
(public_field_definition name: (_) @name value: {_FUNCTION}) @method
(abstract_class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(type_alias_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @enum
(internal_module name: (_) @name) @module
"""
_ENTRIES = """
(hash_bang_line) @name @main
(call_expression function: (member_expression property: (_) @_verb)
  arguments: (arguments . (string (string_fragment) @name)
    [(arrow_function) (function_expression) (identifier) (member_expression)] .)
  (#any-of? @_verb "get" "post" "put" "patch" "delete" "all") (#match? @name "^/")) @route
"""
_IMPORTS = """
(import_statement source: (string (string_fragment) @import))
(export_statement source: (string (string_fragment) @import))
(call_expression function: [(import) (identifier)] @_how arguments: (arguments . (string (string_fragment) @import))
  (#any-of? @_how "import" "require"))
"""
_NAMES = """(identifier) (property_identifier) (private_property_identifier) (shorthand_property_identifier)
(shorthand_property_identifier_pattern)"""


def _imports(node: Node) -> list[Import]:
    return [Import(text(node), line(node))]


def javascript() -> Grammar:
    return Grammar(
        tree_sitter_javascript.language(),
        symbols=_SYMBOLS + _FIELDS,
        entries=_ENTRIES,
        names=_NAMES,
        imports=_IMPORTS,
        read_import=_imports,
    )


def typescript(tsx: bool = False) -> Grammar:
    return Grammar(
        tree_sitter_typescript.language_tsx() if tsx else tree_sitter_typescript.language_typescript(),
        symbols=_SYMBOLS + _TYPES,
        entries=_ENTRIES,
        names=f"{_NAMES} (type_identifier)",
        imports=f"{_IMPORTS} (import_require_clause source: (string (string_fragment) @import))",
        read_import=_imports,
    )
