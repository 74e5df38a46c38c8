"""A dialog for reading."""

from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult

from hive_tui.console.dialogs.dialog import Dialog
from hive_tui.console.widgets.reader import Reader


class Page(Dialog[None]):
    def __init__(self, title: str, lines: Sequence[Text], detail: str = "") -> None:
        super().__init__(title, detail)
        self._lines = lines

    def body(self) -> ComposeResult:
        yield Reader(self._lines, classes="long")


class Output(Page):
    """Fills the screen, and opens at its end."""

    def body(self) -> ComposeResult:
        yield Reader(self._lines)

    def on_mount(self) -> None:
        self.call_after_refresh(self.query_one(Reader).action_edge, 1)
