"""Turning a syntax tree into an outline, by queries that each language supplies."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from tree_sitter import Language, Node, Parser, Query, QueryCursor

from hive_tui.addons.code.outline import Entry, Import, Outline, Symbol

_CALLABLE = ("function", "method")


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def line(node: Node) -> int:
    return node.start_point[0] + 1


def _brief(node: Node) -> str:
    whole = node.text or b""
    if body := node.child_by_field_name("body"):
        ends = [
            part.end_byte for part in node.children if part.end_byte <= body.start_byte and not part.is_extra
        ]
        head = whole[: max(ends, default=node.start_byte) - node.start_byte]
    else:
        head = whole.partition(b"\n")[0]
    return " ".join(head[:2000].decode(errors="replace").split()).rstrip(" {:")[:200]


class Grammar:
    """In `symbols` and `entries`, a pattern captures `@name`, and the whole under the name of its kind.

    A symbol may also capture its `@owner`. The kind `scope` only lends its name to what is inside it.
    """

    def __init__(
        self,
        language: object,
        *,
        symbols: str,
        entries: str,
        names: str,
        imports: str,
        read_import: Callable[[Node], Iterable[Import]],
    ) -> None:
        loaded = Language(language)
        self._parser = Parser(loaded)
        self._symbols, self._entries = Query(loaded, symbols), Query(loaded, entries)
        self._nodes = Query(loaded, f"[{names}] @name {imports}")
        self._read_import = read_import

    def outline(self, source: str) -> Outline:
        root = self._parser.parse(source.encode()).root_node
        nodes = QueryCursor(self._nodes).captures(root)
        definitions = self._matches(self._symbols, root)
        defining = {parts["name"].id for kind, _, parts in definitions if kind != "scope"}
        names = defaultdict[str, set[int]](set)
        for node in nodes.get("name", []):
            if node.id not in defining:
                names[text(node)].add(line(node))
        imports = sorted(nodes.get("import", []), key=lambda node: node.start_byte)
        return Outline(
            symbols=list(self._nested(definitions)),
            imports=[each for node in imports for each in self._read_import(node)],
            entries=[
                Entry(kind, _brief(parts["name"]).strip("\"'`"), line(whole))
                for kind, whole, parts in self._matches(self._entries, root)
            ],
            names={name: tuple(sorted(lines)) for name, lines in names.items()},
            problem="has syntax that the grammar does not accept" if root.has_error else "",
        )

    @staticmethod
    def _matches(query: Query, root: Node) -> list[tuple[str, Node, dict[str, Node]]]:
        """In the file's order. Of two patterns that capture one name, the earlier counts."""
        found: dict[int, tuple[str, Node, dict[str, Node]]] = {}
        for _, captures in sorted(QueryCursor(query).matches(root), key=lambda match: match[0]):
            parts = {name: nodes[0] for name, nodes in captures.items() if not name.startswith("_")}
            (kind,) = parts.keys() - {"name", "owner"}
            found.setdefault(parts["name"].id, (kind, parts[kind], parts))
        return sorted(found.values(), key=lambda match: (match[1].start_byte, -match[1].end_byte))

    @staticmethod
    def _nested(definitions: list[tuple[str, Node, dict[str, Node]]]) -> Iterator[Symbol]:
        around: list[tuple[str, str, int]] = []
        for kind, whole, parts in definitions:
            while around and around[-1][2] <= whole.start_byte:
                around.pop()
            outer_kind, outer, _ = around[-1] if around else ("", "", 0)
            if outer_kind in _CALLABLE:  # local to a function, so no part of the file's outline
                continue
            if kind == "function" and outer_kind not in ("", "module"):
                kind = "method"
            name = ".".join(filter(None, [text(parts.get("owner")) or outer, text(parts["name"])]))
            around.append((kind, name, whole.end_byte))
            if kind != "scope":
                yield Symbol(name, kind, line(whole), whole.end_point[0] + 1, _brief(whole))
