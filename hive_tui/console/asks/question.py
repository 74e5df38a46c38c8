"""A question of any length. It is laid out only as far as it has been read."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from rich.cells import chop_cells
from rich.text import Text
from textual.geometry import Size

from hive_tui.console.look.lines import hang
from hive_tui.console.look.prose import LONG_LINE
from hive_tui.console.widgets.reader import Reader

_AHEAD = 300


class QuestionReader(Reader):
    def __init__(self, source: Callable[[], Iterable[Text]] = tuple) -> None:
        super().__init__(id="question")
        self._source = source
        self._rest: Iterator[Text] = iter(())
        self.whole = True

    def read(self, source: Callable[[], Iterable[Text]]) -> None:
        self._source = source
        self.scroll_y = 0
        self.show(())

    def height_at(self, width: int) -> int:
        """Of what is laid out so far, which is more than a screen unless it is `whole`."""
        if width > 0 and width != self._wrapped_at:
            self._rest = (part for line in self._source() for part in rows(line, width))
            self._wrapped, self._wrapped_at = [], width
            self._lay_out()
        return len(self._wrapped)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        if not self.whole and new_value + _AHEAD > len(self._wrapped):
            self._lay_out()
        super().watch_scroll_y(old_value, new_value)

    def _lay_out(self) -> None:
        wanted = int(self.scroll_y) + _AHEAD
        self._wrapped += islice(self._rest, wanted - len(self._wrapped))
        self.whole = len(self._wrapped) < wanted
        self.virtual_size = Size(0, len(self._wrapped))


def rows(line: Text, width: int, wrap: Callable[[Text, int], list[Text]] = hang) -> Iterator[Text]:
    """A very long line breaks anywhere, a piece at a time."""
    if len(line) <= LONG_LINE:
        yield from wrap(line, width)
        return
    text, done = line.plain, 0
    style = line.spans[-1].style if line.spans else line.style
    while done < len(text):
        parts = chop_cells(text[done : done + LONG_LINE], max(width, 2))
        # The last row of a piece may be short only because the piece ends.
        for part in parts[:-1] or parts:
            done += len(part)
            yield Text(part, style)
