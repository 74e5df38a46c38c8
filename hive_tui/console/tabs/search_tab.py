"""A tab whose list is narrowed as the user types."""

from typing import Any

from textual import events, on
from textual.widgets import Input

from hive_tui.console.actions import Action, Group
from hive_tui.console.tabs.tab import Tab
from hive_tui.console.widgets.rows import Rows
from hive_tui.console.widgets.search import Dial, SearchField

SEARCH = Group(
    "search",
    "On the Board, Memory and Library tabs",
    Action("search", "slash", "Search as you type", "search"),
    Action("unsearch", "escape", "Clear the search", "clear"),
    order=30,
)


class SearchTab(Tab):
    BINDINGS = SEARCH.bindings()
    field: SearchField

    @property
    def results(self) -> Rows[Any]:
        raise NotImplementedError

    def narrow(self) -> None:
        """The query or a filter has changed."""
        raise NotImplementedError

    def action_search(self) -> None:
        self.field.enter()

    def action_unsearch(self) -> None:
        self.field.value = ""
        self._leave()

    @on(Input.Changed)
    @on(Dial.Turned)
    def _changed(self) -> None:
        self.narrow()
        self.refresh_bindings()

    @on(Input.Submitted)
    def _leave(self) -> None:
        self.screen.set_focus(self.results)

    def on_key(self, event: events.Key) -> None:
        if self.field.has_focus and event.key in ("up", "down"):
            self.results.action_move(1 if event.key == "down" else -1)

    def check_action(self, action: str, parameters: tuple[Any, ...]) -> bool:
        return action != "unsearch" or bool(self.field.value or self.field.has_focus)
