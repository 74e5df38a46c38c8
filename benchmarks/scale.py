"""200 lings, a million events and 50,000 entries, beside a tenth of that."""

import asyncio
import contextlib
import random
import time

from benchmarks.floors import first_paint
from benchmarks.ours import bridge_of, shout
from benchmarks.rig import Figures, median_of, milliseconds
from hive_tui.memory.entry import Author
from hive_tui.memory.service import Memory
from hive_tui.runtime import Hive
from hive_tui.store.backups import Backups
from tests.rig.user import HIVE, User

CALLS = {
    "memory add": lambda client, n: client.call(
        "memory", command="add", type="note", content=f"New note {n}"
    ),
    "memory query": lambda client, n: client.call("memory", command="metadata", type="decision"),
    "memory search": lambda client, n: client.call(
        "memory", command="search", query=f"word{n} word{n + 500}"
    ),
    "messages": lambda client, n: client.call("hivemind", command="messages"),
    "shout": lambda client, n: shout(client),
}


def measure(user: User, share: float) -> Figures:
    lings = [user.call("agent", "spawn", name=f"ling{n:03}", argv=["cat"]) for n in range(int(200 * share))]
    user.kill_hub()
    asyncio.run(_fill(user, lings, share))
    Backups(user.home.store_file).make()  # so that the hub does not make its first one meanwhile
    with contextlib.closing(bridge_of(user, "ling000")) as client:
        figures = {
            name: median_of(100, lambda n, call=call: milliseconds(call, client, n))
            for name, call in CALLS.items()
        }
    return {**figures, "console start": median_of(9, lambda _: first_paint([HIVE], user.repo, b"ling001"))}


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
