"""What the domains share while a hub runs."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any, TypeVar, cast

from hive_tui.config.live import LiveConfig
from hive_tui.core.home import Home
from hive_tui.store.database import Store
from hive_tui.store.events import Events
from hive_tui.store.replies import Replies

log = logging.getLogger("hive")
T = TypeVar("T")
S = TypeVar("S", bound="Service")


class Service:
    """A part of a domain, of which a hub has one. `__init__` may subscribe to events and get other services."""

    def __init__(self, hive: "Hive") -> None:
        self.hive = hive
        self.store = hive.store
        self.events = hive.events

    async def start(self) -> None:
        """Before the hub listens: finish what a crash cut short, and begin background work. Be quick."""

    async def stop(self) -> None:
        """After background work has been cancelled. A crash skips this, so nothing may depend on it."""


class Hive:
    def __init__(self, home: Home) -> None:
        self.home = home
        self.config = LiveConfig(home.config_file)
        self.store = Store(home.store_file)
        self.events = Events(self.store)
        self.replies = Replies(self.store)
        self._services: dict[type[Service], Service] = {}
        self._tasks: set[asyncio.Task[Any]] = set()

    def get(self, service: type[S]) -> S:
        if service not in self._services:
            self._services[service] = service(self)
        return cast(S, self._services[service])

    def background(self, work: Coroutine[Any, Any, T], quiet: bool = False) -> asyncio.Task[T]:
        """Runs until done or until the hub stops. A failure is logged, unless `quiet` since someone awaits it."""

        def finished(task: asyncio.Task[T]) -> None:
            self._tasks.discard(task)
            if not task.cancelled() and (error := task.exception()) and not quiet:
                log.error("Background work failed", exc_info=error)

        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(finished)
        return task

    async def start(self) -> None:
        """Starts the services made so far, each after those that it got in `__init__`."""
        for service in list(self._services.values()):
            await service.start()

    async def stop(self) -> None:
        while self._tasks:
            for task in self._tasks:
                task.cancel()
            await asyncio.wait(self._tasks)
        for service in reversed(list(self._services.values())):
            await service.stop()
        self.store.close()
