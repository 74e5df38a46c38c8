"""One thing laid out in full: its facts in a column, then its text."""

from collections.abc import Iterable

from rich.text import Text

from hive_tui.console.look.ink import Ink
from hive_tui.console.look.prose import markdown

# Wrapping more than this would hold up the cursor.
_SHOWN = 12_000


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
    lines = markdown(text[:_SHOWN], ink) if text.strip() else []
    return [*lines, Text(), rest] if len(text) > _SHOWN else lines
