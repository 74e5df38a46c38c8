"""The console behind a dialog."""

from collections.abc import Iterable
from functools import lru_cache

from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.renderables.background_screen import BackgroundScreen


class Dimmed(BackgroundScreen):
    """Textual blends the colours of every segment anew, which is much of a dialog's first frame."""

    @classmethod
    def process_segments(cls, segments: Iterable[Segment], color: Color) -> Iterable[Segment]:
        return (Segment(text, _dim(style, color), control) for text, style, control in segments)


@lru_cache(maxsize=2048)
def _dim(style: Style | None, color: Color) -> Style | None:
    (dimmed,) = BackgroundScreen.process_segments([Segment("", style)], color)
    return dimmed.style
