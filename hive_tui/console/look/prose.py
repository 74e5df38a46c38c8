"""Text that the human decides on. A full Markdown renderer drops comments, link targets and the stars
of a glob, so this one only styles: all that it leaves out are the marks around code, bold, headings and tables."""

import itertools
import re
from collections import deque
from collections.abc import Iterator

from rich.style import Style
from rich.text import Text

from hive_tui.console.look.ink import Ink
from hive_tui.console.look.lines import clip
from hive_tui.core.text import plain, visible

LONG_LINE = 8000
"""Past this many characters a line is data, not prose, and is shown as it is."""
_INLINE = re.compile(r"`([^`]+)`|(?<!\S)\*\*(\w[^*]*)(?<!\s)\*\*(?![\w/*])")
_HEADING = re.compile(r"#{1,6} +(\S.*)")
_LEAD = re.compile(r"\s*(?:[-*+>]|\d+[.)]) ")
_FENCE = re.compile(r"\s*(?:```|~~~)([\w+-]*)\s*")
_RULE = re.compile(r"\|(?: *:?-+:? *\|)+ *")
_TABLE_ROWS, _TABLE_WIDTH = 100, 72


def exact(text: str, ink: Ink, *, diff: bool | None = None) -> list[Text]:
    return list(exact_lines(text, ink, diff=diff))


def exact_lines(text: str, ink: Ink, *, diff: bool | None = None) -> Iterator[Text]:
    """A command or a diff, character for character."""
    if diff is None:
        diff = text.startswith(("--- ", "diff ", "@@")) or "\n@@ " in text
    colours = {"+": ink.green, "-": ink.red, "@": ink.cyan} if diff else {}
    lines = text.removesuffix("\n").split("\n")
    return (Text(visible(line.expandtabs(4)), colours.get(line[:1], ink.text)) for line in lines)


def markdown(text: str, ink: Ink) -> list[Text]:
    return list(markdown_lines(text, ink))


def markdown_lines(text: str, ink: Ink) -> Iterator[Text]:
    language: str | None = None
    lines = deque(plain(text).strip("\n").split("\n"))
    while lines:
        if language is None and (table := _table(lines, ink)):
            yield from table
            continue
        line = lines.popleft()
        if fence := _FENCE.fullmatch(line):
            language = fence[1] if language is None else None
            yield Text.assemble(("╰" if language is None else "╭ ", ink.border), (fence[1], ink.muted))
        elif language is not None:
            yield Text.assemble(("│ ", ink.border), *exact(line, ink, diff=language == "diff"))
        elif heading := _HEADING.fullmatch(line):
            yield _inline(heading[1], ink, ink.key)
        else:
            yield _inline(line, ink, ink.text)


def _table(lines: deque[str], ink: Ink) -> list[Text]:
    """Takes a table off the front, in columns. One that is ragged, or would have to wrap, stays as it is written."""
    if len(lines) < 3 or not _RULE.fullmatch(lines[1]):
        return []
    written = list(
        itertools.takewhile(lambda line: line.startswith("|"), itertools.islice(lines, _TABLE_ROWS))
    )
    rows = [line.rstrip().removesuffix("|").split("|")[1:] for line in written]
    if len(rows) < 3 or len(set(map(len, rows))) > 1:
        return []
    cells = [
        [_inline(cell.strip(), ink, ink.text if at else ink.bold) for cell in row]
        for at, row in enumerate(rows[:1] + rows[2:])
    ]
    widths = [max(cell.cell_len for cell in column) for column in zip(*cells, strict=True)]
    if sum(widths) + 3 * len(widths) > _TABLE_WIDTH:
        return []
    for _ in written:
        lines.popleft()
    head, *body = (
        Text(" │ ", ink.muted).join(
            cell + " " * (width - cell.cell_len) for cell, width in zip(row, widths, strict=True)
        )
        for row in cells
    )
    return [head, Text("─┼─".join("─" * width for width in widths), ink.muted), *body]


def glimpse(text: str, width: int, ink: Ink, style: Style) -> Text:
    """The start of some Markdown, styled, on one line of at most `width` cells."""
    if "`" not in text and "**" not in text:
        return Text.assemble((clip(text, width), style))
    line = Text.assemble(_inline(clip(text, 2 * width), ink, style))
    line.truncate(max(width, 1), overflow="ellipsis")
    return line


def _inline(line: str, ink: Ink, style: Style) -> Text:
    line = visible(line.expandtabs(4))
    if len(line) > LONG_LINE:
        return Text(line, style)
    text, done = Text(style=style), 0
    if lead := _LEAD.match(line):
        text.append(lead[0], ink.accent)
        done = lead.end()
    for match in _INLINE.finditer(line, done):
        text.append(line[done : match.start()])
        text.append(match[1] or match[2], ink.cyan if match[1] else ink.bold)
        done = match.end()
    return text.append(line[done:])
