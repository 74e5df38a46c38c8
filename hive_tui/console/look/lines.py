"""Laying text out in terminal cells. Outside text goes in as `Text`, never as markup."""

import re
import time
from itertools import accumulate
from pathlib import Path

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.strip import Strip

from hive_tui.core.text import one_line

_CONSOLE = Console()
_LEAD = re.compile(r"(?P<bar>[▎│] )| *(?:[-*+>]|[0-9]+[.)]) ")


def clip(text: str, width: int, *, pad: bool = False) -> str:
    """Outside text on one line of at most `width` cells; with `pad`, of exactly that many."""
    if width < 1:
        return ""
    line = one_line(text, width + 1)
    if cell_len(line) > width:
        line = set_cell_size(line, width - 1).rstrip() + "…"
    return set_cell_size(line, width) if pad else line


def spread(left: Text, right: Text, width: int) -> Text:
    """One at each end of the line. The left gives way."""
    room = width - right.cell_len - bool(right)
    left = left.copy()
    left.truncate(max(room, 1), overflow="ellipsis", pad=True)
    return Text.assemble(left, " " if right else "", right)


def strip(line: Text, width: int, base: Style) -> Strip:
    """Exactly `width` cells, ending in an ellipsis if the line is longer."""
    if not line:
        return Strip.blank(width, base)
    if line.cell_len > width:
        line = line.copy()
        line.truncate(max(width, 1), overflow="crop" if is_rule(line) else "ellipsis")
    segments = Segment.apply_style(Text.assemble(line).render(_CONSOLE), base)
    return Strip(segments).adjust_cell_length(width, base)


def wrap(line: Text, width: int) -> list[Text]:
    return [line] if line.cell_len <= width else list(line.wrap(_CONSOLE, max(width, 2), overflow="fold"))


def hang(line: Text, width: int) -> list[Text]:
    """Wraps under the line's bullet or bar. Behind a bar every space counts, so there it breaks anywhere."""
    if line.cell_len <= width or is_rule(line):
        return [line]
    lead = _LEAD.match(line.plain)
    if not lead or lead.end() > width // 2:
        return wrap(line, width)
    head, body, room = line[: lead.end()], line[lead.end() :], width - lead.end()
    if lead["bar"]:
        parts = list(body.divide(list(accumulate(map(len, chop_cells(body.plain, room))))[:-1]))
        under = head.copy()
        under.plain = "┆ "
    else:
        parts, under = wrap(body, room), Text(" " * lead.end())
    return [Text.assemble(under if at else head, part) for at, part in enumerate(parts)]


def is_rule(line: Text) -> bool:
    """A line drawn across an agent's pane loses nothing by being cut."""
    return not line.plain.strip("─━═ ")


def centred(text: Text, width: int, height: int) -> list[Text]:
    lines = [part for line in text.split() for part in wrap(line, width - 2)]
    above = [Text()] * ((height - len(lines)) // 2)
    return above + [Text.assemble(" " * ((width - line.cell_len) // 2), line) for line in lines]


def age(since: float) -> str:
    seconds = max(0, int(time.time() - since))
    for size, unit in ((86400, "d"), (3600, "h"), (60, "m")):
        if seconds >= size:
            return f"{seconds // size}{unit}"
    return f"{seconds}s"


def clock(at: float) -> str:
    """In 8 cells. The time of day, or the day once that time could be taken for today's."""
    return time.strftime("%b %d" if _long_ago(at) else "%H:%M:%S", time.localtime(at)).ljust(8)


def moment(at: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S" if _long_ago(at) else "%H:%M:%S", time.localtime(at))


def _long_ago(at: float) -> bool:
    return time.time() - at > 20 * 3600


def homely(path: str) -> str:
    home = Path.home()
    return str("~" / Path(path).relative_to(home)) if Path(path).is_relative_to(home) else path


def money(dollars: float | None) -> str:
    return "" if dollars is None else f"${dollars:,.2f}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
