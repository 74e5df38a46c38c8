"""A pane's captured text as styled lines. Of its escape codes only colours and styles are kept."""

import re
from functools import lru_cache

from rich.ansi import AnsiDecoder
from rich.style import Style
from rich.text import Span, Text
from textual.color import Color
from textual.geometry import Size
from textual.strip import Strip

from hive_tui.console.look.contrast import readable
from hive_tui.console.look.ink import Ink
from hive_tui.console.look.lines import strip
from hive_tui.core.text import plain

_COLOUR_CODE = re.compile(r"(\x1b\[[0-9;:]{0,64}m)")


def captured(text: str, ink: Ink) -> list[Text]:
    """The lines down to the last one that has anything on it."""
    lines, style = [], Style.null()
    for raw in text.split("\n"):
        line, style = _decode(raw, style, ink)
        lines.append(line)
    while lines and not lines[-1].plain.strip():
        lines.pop()
    return lines


@lru_cache(maxsize=64)
def pane_strips(text: str, size: Size, ink: Ink, base: Style) -> list[Strip]:
    """The bottom of the pane, where an agent's newest words are, filling `size`."""
    lines = captured(text, ink)[-size.height :]
    blank = [Strip.blank(size.width, base)] * (size.height - len(lines))
    return [strip(line, size.width, base) for line in lines] + blank


@lru_cache(maxsize=2048)
def _decode(raw: str, style: Style, ink: Ink) -> tuple[Text, Style]:
    """tmux lets a colour run on from one line to the next, so the style goes in and comes out."""
    decoder = AnsiDecoder()
    decoder.style = style
    parts = _COLOUR_CODE.split(raw.replace("\r", ""))
    line = decoder.decode_line("".join(part if at % 2 else plain(part) for at, part in enumerate(parts)))
    line.expand_tabs(8)
    line.rstrip()
    line.spans = [
        Span(span.start, span.end, _themed(span.style, ink))
        for span in line.spans
        if isinstance(span.style, Style)
    ]
    return line, decoder.style


@lru_cache(maxsize=1024)
def _themed(style: Style, ink: Ink) -> Style:
    """Agents choose colours for a dark terminal; in a light theme their white would vanish."""
    fore, back = ink.palette.muted if style.dim else ink.palette.text, ink.palette.background
    if style.color:
        fore = Color(*style.color.get_truecolor(ink.terminal))
    if style.bgcolor:
        back = Color(*style.bgcolor.get_truecolor(ink.terminal, foreground=False))
    if style.reverse:
        fore, back = back, fore
    return Style(
        color=readable(fore, back).rich_color,
        bgcolor=back.rich_color,
        bold=style.bold,
        italic=style.italic,
        underline=style.underline,
        strike=style.strike,
    )
