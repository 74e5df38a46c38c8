"""The last touches to every line, for what terminals get wrong."""

import re
from functools import cache, lru_cache

from rich.cells import cell_len, set_cell_size
from rich.color import Color as RichColor
from rich.segment import Segment
from rich.style import Style
from textual.color import Color, Lab, rgb_to_lab
from textual.filter import LineFilter

_EMOJI = "[\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]"
_MODIFIER = re.compile("[\ufe0f\u200d\U0001f3fb-\U0001f3ff]")
_SEQUENCE = re.compile(f"({_EMOJI}|.(?=\ufe0f))(?:\ufe0f\u20e3?|[\U0001f3fb-\U0001f3ff]|\u200d{_EMOJI})+")


class SimpleEmoji(LineFilter):
    """Terminals disagree on the width of an emoji that is made of several characters, and the rest of its line
    would shift. Its first character is drawn in the cells that were counted for it."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [
            segment._replace(text=_SEQUENCE.sub(_first, segment.text))
            if _MODIFIER.search(segment.text)
            else segment
            for segment in segments
        ]


def _first(sequence: re.Match[str]) -> str:
    return set_cell_size(sequence[1], cell_len(sequence[0]))


class Nearest256(SimpleEmoji):
    """For a terminal without true colour, where Rich rounds each channel and turns a dark brown blood red."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [
            Segment(text, style and style + _rounded(style.color, style.bgcolor))
            for text, style, _ in super().apply(segments, background)
        ]


@lru_cache(maxsize=2048)
def _rounded(fore: RichColor | None, back: RichColor | None) -> Style:
    return Style.from_color(fore and nearest(fore), back and nearest(back))


@lru_cache(maxsize=1024)
def nearest(colour: RichColor) -> RichColor:
    if not colour.triplet:
        return colour
    light, a, b = rgb_to_lab(Color(*colour.triplet))

    def distance(number: int) -> float:
        # Lightness counts most, since contrast depends on it.
        other = _standard()[number]
        return 4 * (light - other.L) ** 2 + (a - other.a) ** 2 + (b - other.b) ** 2

    return RichColor.from_ansi(min(_standard(), key=distance))


@cache
def _standard() -> dict[int, Lab]:
    """The first 16 are whatever the user has made them."""
    return {
        number: rgb_to_lab(Color(*RichColor.from_ansi(number).get_truecolor())) for number in range(16, 256)
    }
