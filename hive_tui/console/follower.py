"""Follows the hub on a thread, and hands what it hears to the loop in batches."""

import asyncio
import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from hive_tui.console.hub import Hub
from hive_tui.console.records import Ask, Event, Kind, Ling, Project, Shout, Task
from hive_tui.console.swarm import News, Snapshot, Swarm
from hive_tui.console.threads import off_loop
from hive_tui.link.errors import HiveError
from hive_tui.link.line import Abandoned

LOST = "The hub is not answering; reconnecting. Lings keep working, and nothing is lost."
_FIRST_SHOUTS = 200
# With this many waiting, the thread stops reading, and the rest wait in the hub's store.
_BACKLOG = 2000


@dataclass(frozen=True)
class _Outset:
    asks: list[Ask]
    kinds: list[Kind]


@dataclass(frozen=True)
class _Link:
    trouble: str


class Follower:
    def __init__(self, hub: Hub, swarm: Swarm, cursor: int) -> None:
        self._hub, self._swarm, self._cursor = hub, swarm, cursor
        self._heard: queue.Queue[Event | Snapshot | _Outset | _Link] = queue.Queue(_BACKLOG)
        self._any, self._urgent, self._stopped = asyncio.Event(), asyncio.Event(), threading.Event()

    async def run(self, tell: Callable[[News], None], pause: Callable[[], float]) -> None:
        """Tells the news at most once a `pause`, so a flood costs one redraw; an ask cuts the pause short."""
        self._loop = asyncio.get_running_loop()
        try:
            async with asyncio.TaskGroup() as both:
                both.create_task(off_loop(self._listen))
                both.create_task(self._pass_on(tell, pause))
        finally:
            self._stopped.set()

    async def _pass_on(self, tell: Callable[[News], None], pause: Callable[[], float]) -> None:
        while await self._any.wait():
            self._any.clear()
            self._urgent.clear()
            tell(news := self._take_in())
            with suppress(TimeoutError):
                await asyncio.wait_for(
                    self._urgent.wait(), max(pause(), 0.25 if len(news.events) > 10 else 0)
                )

    def _take_in(self) -> News:
        swarm, events, reloaded = self._swarm, [], False
        for _ in range(self._heard.qsize()):
            match item := self._heard.get_nowait():
                case Event():
                    swarm.apply(item)
                    events.append(item)
                    continue
                case Snapshot():
                    swarm.load(item)
                case _Outset():
                    swarm.asks, swarm.kinds = {ask.ask_id: ask for ask in item.asks}, item.kinds
                case _Link() if item.trouble == self._hub.trouble:
                    continue
                case _Link():
                    self._hub.trouble = item.trouble
            reloaded = True
        return News(events, reloaded)

    def _listen(self) -> None:
        loaded = False
        while not self._stopped.is_set():
            try:
                if not loaded:
                    self._load()
                    loaded = True
                for row in self._hub.client.events(
                    self._cursor, lambda up: self._put(_Link("" if up else LOST))
                ):
                    self._put(event := Event(**row))
                    self._cursor = event.id
                return
            except HiveError as error:
                # After `hive down` this starts no hub; it only notices when something else has.
                self._put(_Link(str(error)))
                self._stopped.wait(1)
            except Abandoned:
                return

    def _load(self) -> None:
        call, own = self._hub.client.call, self._swarm.project
        self._put(self._snapshot(own))
        asks = [Ask(**row) for row in call("hivemind", "status")["pending_asks"]]
        self._put(_Outset(asks, [Kind(**row) for row in call("agent", "kinds")["kinds"]]))
        for row in call("project", "list")["projects"]:
            if row["id"] != own.id:
                with suppress(HiveError):  # its directory may be gone
                    self._put(self._snapshot(Project(**row)))

    def _snapshot(self, project: Project) -> Snapshot:
        call, there = self._hub.client.call, {"directory": project.root}
        shouts = call("hivemind", "messages", {**there, "limit": _FIRST_SHOUTS})["messages"]
        return Snapshot(
            project,
            [Ling(**row) for row in call("agent", "status", there)["agents"]],
            [Task(**row) for row in call("agent", "tasks", there)["tasks"]],
            [Shout(project=project.id, **row) for row in shouts],
        )

    def _put(self, item: Event | Snapshot | _Outset | _Link) -> None:
        while not self._stopped.is_set():
            with suppress(queue.Full):
                self._heard.put(item, timeout=1)
                break
        urgent = not isinstance(item, Event) or item.kind.startswith("ask.")
        for signal in (self._any, self._urgent) if urgent else (self._any,):
            if not signal.is_set():
                with suppress(RuntimeError):  # the loop has closed
                    self._loop.call_soon_threadsafe(signal.set)
