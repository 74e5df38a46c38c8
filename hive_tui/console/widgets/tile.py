"""One ling on the wall."""

from functools import lru_cache
from typing import NamedTuple

from rich.style import Style
from rich.text import Text
from textual.geometry import Size
from textual.strip import Strip

from hive_tui.console.look.capture import pane_strips
from hive_tui.console.look.ink import Ink
from hive_tui.console.look.lines import clip, strip


class Tile(NamedTuple):
    """All that its picture depends on."""

    name: str
    state: str
    needs_you: bool
    task: str
    age: str
    pane: str
    size: Size
    chosen: bool


@lru_cache(maxsize=128)
def paint(tile: Tile, ink: Ink, base: Style) -> list[Strip]:
    width, height = tile.size
    alert = ink.red if tile.state == "blocked" else ink.accent
    edge = alert if tile.needs_you else ink.text if tile.chosen else ink.border
    flat, side, *corners = list("━┃┏┓┗┛" if tile.chosen else "─│╭╮╰╯")

    def rule(left: str, start: Text, end: Text, right: str) -> Strip:
        fill = flat * (width - 4 - start.cell_len - end.cell_len)
        return strip(
            Text.assemble((left + flat, edge), start, (fill, edge), end, (flat + right, edge)), width, base
        )

    state = Text.assemble(" ", ink.tag(tile.state), (f" {tile.age} ", ink.muted))
    name = Text(f" {clip(tile.name, width - state.cell_len - 7)} ", ink.badge if tile.chosen else ink.bold)
    task = Text(f" {clip(tile.task, width - 6)} " if tile.task else "", ink.muted)
    left, right = (strip(Text(text, edge), 2, base) for text in (f"{side} ", f" {side}"))
    inside = pane_strips(tile.pane, Size(max(width - 4, 1), height - 2), ink, base)
    return [
        rule(corners[0], name, state, corners[1]),
        *(Strip.join([left, line, right]) for line in inside),
        rule(corners[2], task, Text(), corners[3]),
    ]
