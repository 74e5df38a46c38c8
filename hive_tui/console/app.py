"""The console."""

from functools import cached_property

from textual import events

from hive_tui.console.base import BaseApp, Go
from hive_tui.console.main import MainScreen
from hive_tui.console.turnstile import Turnstile


class HiveApp(BaseApp):
    def get_default_screen(self) -> MainScreen:
        self.main = MainScreen()
        return self.main

    @cached_property
    def _turnstile(self) -> Turnstile:
        return Turnstile(self, super().on_event)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            await self._turnstile.admit(event)
        else:
            await super().on_event(event)

    def on_unmount(self) -> None:
        self._turnstile.close()

    async def on_go(self, go: Go) -> None:
        await self.main.show_tab(go.tab, go.target)
