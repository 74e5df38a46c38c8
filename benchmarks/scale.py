"""200 lings, a million events and 50,000 entries, beside a tenth of that."""

import asyncio
import contextlib
import itertools
import os
import random
import time
from collections.abc import Callable, Iterator
from unittest import mock

from benchmarks.floors import first_paint
from benchmarks.ours import bridge_of, shout
from benchmarks.rig import in_turns, median_of, milliseconds, throwaway_user
from hive_tui.memory.entry import Author
from hive_tui.memory.service import Memory
from hive_tui.runtime import Hive
from hive_tui.store.backups import Backups
from tests.rig.user import HIVE, User

CALLS = {
    "memory add": lambda client, n: client.call(
        "memory", command="add", type="note", content=f"New note {n}"
    ),
    "memory query, one type": lambda client, n: client.call("memory", command="metadata", type="decision"),
    "memory query, all types": lambda client, n: client.call("memory", command="metadata"),
    "memory search": lambda client, n: client.call(
        "memory", command="search", query=f"word{n} word{n + 500}"
    ),
    "messages": lambda client, n: client.call("hivemind", command="messages"),
    "shout": lambda client, n: shout(client),
}


def measure() -> dict[str, list[float]]:
    """Each figure at a tenth, and at full size."""
    with _grown(0.1) as small, _grown(1) as large:
        return {name: in_turns(9, small[name], large[name]) for name in small}


@contextlib.contextmanager
def _grown(share: float) -> Iterator[dict[str, Callable[[], float]]]:
    with throwaway_user() as user:
        names = [f"ling{number:03}" for number in range(int(200 * share))]
        lings = [user.call("agent", "spawn", name=name, argv=["cat"]) for name in names]
        user.kill_hub()
        asyncio.run(_fill(user, lings, share))
        Backups(user.home.store_file).make()  # so that the hub does not make its first one meanwhile
        environment, numbers = dict(os.environ), itertools.count()

        def start() -> float:
            with mock.patch.dict(os.environ, environment, clear=True):
                return first_paint([HIVE], user.repo, b"ling001")

        def timed(call: Callable[..., object]) -> Callable[[], float]:
            return lambda: median_of(15, lambda _: milliseconds(call, client, next(numbers)))

        with contextlib.closing(bridge_of(user, names[0])) as client:
            yield {**{name: timed(call) for name, call in CALLS.items()}, "console start": start}


async def _fill(user: User, lings: list[dict[str, str]], share: float) -> None:
    hive, chance, project = Hive(user.home), random.Random(1), lings[0]["project"]
    with hive.store.transaction():
        for number in range(int(50_000 * share)):
            content = " ".join(f"word{chance.randrange(20_000)}" for _ in range(40))
            kind = ("note", "decision", "convention", "snippet")[number % 4]
            hive.get(Memory).add(Author("human", "human", "human"), project, kind, content, [])
        for number in range(int(1_000_000 * share) - hive.events.newest()):
            ling = lings[number % len(lings)]
            said = {"agent_id": ling["agent_id"], "agent_name": ling["name"], "event_type": "progress"}
            data = {**said, "message": f"Step {number} is done"}
            row = {"at": time.time(), "project": project, "kind": "shout", "agent_id": ling["agent_id"]}
            hive.store.insert("events", **row, data=data)
    await hive.stop()
