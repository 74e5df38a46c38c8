"""Syntax colours, as names of the theme's inks."""

from functools import lru_cache
from pathlib import PurePosixPath

from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class_for_filename
from pygments.token import Token

from hive_tui.console.review.diff import Line

Stretch = tuple[int, int, str]
# Some lexers take minutes over one minified line.
_LONGEST = 500
_INKS = (
    (Token.Comment, "muted"),
    (Token.Keyword, "magenta"),
    (Token.Operator.Word, "magenta"),
    (Token.String, "yellow"),
    (Token.Number, "cyan"),
    (Token.Name.Function, "blue"),
    (Token.Name.Class, "blue"),
    (Token.Name.Tag, "blue"),
    (Token.Name.Builtin, "cyan"),
    (Token.Name.Decorator, "cyan"),
    (Token.Name.Attribute, "cyan"),
    (Token.Generic.Heading, "key"),
    (Token.Generic.Subheading, "key"),
)


def colour(block: list[Line]) -> dict[Line, list[Stretch]]:
    """The old and the new text are read apart, since together they are no program."""
    found: dict[Line, list[Stretch]] = {line: [] for line in block}
    if lexer := _lexer(PurePosixPath(block[0].file.path).name):
        for left_out in "+-":
            side = [line for line in block if line.kind != left_out and len(line.text) <= _LONGEST]
            found.update(zip(side, _stretches(lexer, side), strict=False))
    return found


@lru_cache(256)
def _lexer(name: str) -> Lexer | None:
    lexer = find_lexer_class_for_filename(name)
    return lexer(stripnl=False) if lexer else None


def _stretches(lexer: Lexer, side: list[Line]) -> list[list[Stretch]]:
    lines: list[list[Stretch]] = [[]]
    at = 0
    for token, text in lexer.get_tokens("\n".join(line.text for line in side)):
        ink = next((ink for kind, ink in _INKS if token[: len(kind)] == kind), None)
        for count, part in enumerate(text.split("\n")):
            if count:
                lines.append([])
                at = 0
            if ink and part:
                lines[-1].append((at, at + len(part), ink))
            at += len(part)
    return lines
