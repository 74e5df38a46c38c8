"""One thing laid out in full: its facts in a column, then its text."""

import re
from collections.abc import Iterable

from rich.text import Text

from hive_tui.console.look.ink import Ink
from hive_tui.console.look.prose import markdown

# Wrapping more than this would hold up the cursor.
_SHOWN = 12_000
_FULL_LINE = 80
_OWN_LINE = re.compile(r"\s*(?:$|[-*+>] |\d+[.)] |[#|]|```|~~~)| {4}|\t")


def dotted(parts: Iterable[Text | None], ink: Ink) -> Text:
    return Text(" · ", ink.muted).join(part for part in parts if part)


def facts(label: str, values: Iterable[Text], ink: Ink, width: int = 11) -> list[Text]:
    """The label stands beside the first value."""
    return [
        Text.assemble((("" if at else label).ljust(width), ink.muted), value)
        for at, value in enumerate(values)
    ]


def excerpt(text: str, ink: Ink, rest: Text) -> list[Text]:
    """Markdown, and in place of the end of a very long one, `rest`."""
    lines = markdown(reflowed(text[:_SHOWN]), ink) if text.strip() else []
    return [*lines, Text(), rest] if len(text) > _SHOWN else lines


def reflowed(text: str) -> str:
    """Joins the lines of a paragraph that its file wrapped, which would be ragged if wrapped again."""
    lines: list[str] = []
    fenced = full = False
    for line in text.split("\n"):
        if full and not _OWN_LINE.match(line):
            lines[-1] = f"{lines[-1].rstrip()} {line.lstrip()}"
        else:
            lines.append(line)
        fenced ^= line.lstrip().startswith(("```", "~~~"))
        full = not fenced and len(line) >= _FULL_LINE and not line.startswith(("#", "|", "    ", "\t"))
    return "\n".join(lines)
