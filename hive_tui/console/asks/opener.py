"""Opens the ask queue by itself, but never over typing or another dialog."""

import time

from textual.screen import Screen
from textual.widgets import Input, TextArea

from hive_tui.console.asks.queue import AskQueue
from hive_tui.console.base import BaseApp
from hive_tui.console.dialogs.page import Output
from hive_tui.console.review.view import ReviewView

_QUIET = 1.0


class AskOpener:
    def __init__(self, app: BaseApp, main: Screen[None]) -> None:
        self._app = app
        # These dialogs fill the screen, and are read for as long as a tab is.
        self._views = (type(main), ReviewView, Output)
        app.changed.subscribe(main, lambda _: self._consider())
        main.set_interval(0.25, self._consider)

    def open(self, unbidden: str | None = None) -> None:
        if self._app.swarm.asks:
            self._app.push_screen(AskQueue(unbidden))
        else:
            self._app.notify("No ling is waiting for an answer.")

    def _consider(self) -> None:
        app = self._app
        if not (app.screen_stack and isinstance(screen := app.screen, self._views)):
            return
        typing = isinstance(screen.focused, Input | TextArea) or time.monotonic() - app.last_key < _QUIET
        if typing or app.attached or not app.settings.open_asks:
            return
        if new := next((ask_id for ask_id in app.swarm.asks if ask_id not in app.put_off), None):
            self.open(new)
