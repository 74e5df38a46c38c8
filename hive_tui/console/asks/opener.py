"""Opens the ask queue by itself, but never over typing or another dialog."""

import time

from textual.screen import Screen
from textual.widgets import Input, TextArea

from hive_tui.console.asks.queue import AskQueue
from hive_tui.console.base import BaseApp

_QUIET = 1.0


class AskOpener:
    def __init__(self, app: BaseApp, main: Screen[None]) -> None:
        self._app, self._main = app, main
        self._put_off: set[str] = set()
        app.changed.subscribe(main, lambda _: self._consider())
        main.set_interval(0.25, self._consider)

    def open(self, unbidden: str | None = None) -> None:
        if self._app.swarm.asks:
            self._app.push_screen(AskQueue(unbidden), self._closed)
        else:
            self._app.notify("No ling is waiting for an answer.")

    def _closed(self, _: None) -> None:
        self._put_off = set(self._app.swarm.asks)

    def _consider(self) -> None:
        app, main = self._app, self._main
        typing = isinstance(main.focused, Input | TextArea) or time.monotonic() - app.last_key < _QUIET
        if typing or app.attached or not main.is_active or not app.settings.open_asks:
            return
        if new := next((ask_id for ask_id in app.swarm.asks if ask_id not in self._put_off), None):
            self.open(new)
