"""Long text, wrapped so that none of it is cut off, and drawn only where it is in view."""

from collections.abc import Sequence

from rich.text import Text
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from hive_tui.console.look.lines import hang, strip
from hive_tui.console.widgets.rows import LIST

_MEASURE = 120
"""Longer lines of prose are hard to read."""


class Reader(ScrollView, can_focus=True, inherit_bindings=False):
    BINDINGS = LIST.bindings()
    DEFAULT_CSS = "Reader { overflow-x: hidden; scrollbar-gutter: stable; }"

    def __init__(
        self, lines: Sequence[Text] = (), *, id: str | None = None, classes: str | None = None
    ) -> None:
        super().__init__(id=id, classes=classes)
        self._lines = lines
        self._wrapped: list[Text] = []
        self._wrapped_at = 0

    def show(self, lines: Sequence[Text], *, keep_place: bool = False) -> None:
        self._lines, self._wrapped_at = lines, 0
        self.on_resize()
        if not keep_place:
            self.scroll_to(y=0, animate=False)
        self.refresh(layout=True)

    def height_at(self, width: int) -> int:
        """`width` leaves out the scrollbar."""
        if width > 0 and width != self._wrapped_at:
            measure = min(width, _MEASURE) if self.has_class("sheet") else width
            self._wrapped = [part for line in self._lines for part in hang(line, measure)]
            self._wrapped_at = width
            self.virtual_size = Size(0, len(self._wrapped))
        return len(self._wrapped)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return self.height_at(width - self.styles.scrollbar_size_vertical)

    def on_resize(self) -> None:
        self.height_at(self.size.width - self.styles.scrollbar_size_vertical)

    def action_move(self, step: int) -> None:
        self.scroll_to(y=self.scroll_y + step, animate=False)

    def action_page(self, step: int) -> None:
        self.action_move(step * max(1, self.size.height - 1))

    def action_edge(self, step: int) -> None:
        self.action_move(step * len(self._wrapped))

    def render_line(self, y: int) -> Strip:
        at = y + self.scroll_offset.y
        line = self._wrapped[at] if at < len(self._wrapped) else Text()
        return strip(line, self.size.width, self.rich_style)
