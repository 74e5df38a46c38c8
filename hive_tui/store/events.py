"""The event log: what happened, in order. Domains also react to each other through it."""

import asyncio
import contextlib
import time
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, TypeVar

import pydantic_core

from hive_tui.store.database import Store

T = TypeVar("T")
ANY_KIND = "*"
BATCH_CHARACTERS = 500_000


@dataclass(frozen=True)
class Event:
    id: int
    at: float
    project: str | None
    kind: str
    agent_id: str | None
    data: dict[str, Any]


class Events:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._listeners: dict[str, list[Callable[[Event], object]]] = defaultdict(list)
        self._waiters: dict[str, set[asyncio.Event]] = defaultdict(set)

    def emit(self, kind: str, project: str | None, agent_id: str | None, data: object) -> Event:
        """`data` is the whole row as it now stands, so that applying an event twice does no harm."""
        fields = pydantic_core.to_jsonable_python(data, by_alias=True)
        at = time.time()
        with self._store.transaction():
            row = self._store.insert(
                "events", at=at, project=project, kind=kind, agent_id=agent_id, data=fields
            )
            event = Event(row, at, project, kind, agent_id, fields)
            for listener in self._listeners[kind]:
                listener(event)
            self._store.after_commit(lambda: self._wake(kind))
        return event

    def on(self, kind: str, listener: Callable[[Event], object]) -> None:
        """The listener runs inside the emitter's transaction: both changes are stored, or neither."""
        self._listeners[kind].append(listener)

    def newest(self) -> int:
        return int(self._store.value("SELECT coalesce(max(id), 0) FROM events"))

    def after(self, cursor: int, limit: int = 200) -> list[Event]:
        """The next few: fewer than `limit` if they are large."""
        batch: list[Event] = []
        room = BATCH_CHARACTERS
        sql = "SELECT *, length(data) AS size FROM events WHERE id > ? ORDER BY id LIMIT ?"
        with contextlib.closing(self._store.run(sql, cursor, limit)) as rows:
            for *columns, size in rows:
                batch.append(Event(*columns))
                if (room := room - size) < 0:
                    break
        return batch

    async def until(
        self, found: Callable[[], T | None], kinds: Collection[str], timeout: float | None = None
    ) -> T | None:
        """The first true value of `found()`, tried now and after each event of these kinds. None on timeout."""
        signal = asyncio.Event()
        for kind in kinds:
            self._waiters[kind].add(signal)
        try:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(timeout):
                    while not (value := found()):
                        await signal.wait()
                        signal.clear()
                    return value
            return found() or None
        finally:
            for kind in kinds:
                self._waiters[kind].discard(signal)

    def _wake(self, kind: str) -> None:
        for signal in self._waiters[kind] | self._waiters[ANY_KIND]:
            signal.set()
