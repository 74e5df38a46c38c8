"""Calling memory through a hub, or running it on the test's own event loop to reach for its indexer."""

import asyncio
import time

import psutil
import tomlkit

from hive_tui.core.home import Home
from hive_tui.memory.entries import Selection, collection
from hive_tui.memory.entry import Author
from hive_tui.memory.search.service import Search
from hive_tui.memory.service import Memory
from hive_tui.runtime import Hive

SCOPE = "shop"
PATIENCE = 120
FACTS = {
    "database": "We keep orders in PostgreSQL, because refunds need transactions.",
    "friday": "No production deploys after Thursday noon.",
    "passwords": "Passwords are hashed with argon2id.",
}
PARAPHRASE = "how are login credentials protected"


def memory_of(client, tool="memory"):
    """`memory_of(hive.client)("add", content=...)`"""
    return lambda command, /, **params: client.call(tool, command, params)


def ling(user, name, tool="memory"):
    user.spawn(name)
    return memory_of(user.as_ling(name), tool)


def indexers(folder):
    """The live indexer processes of the hive in this folder."""
    found = [
        process
        for process in psutil.process_iter(["cmdline", "ppid"])
        if (process.info["cmdline"] or [])[-2:] == ["hive_tui.memory.indexer", str(folder / "index")]
    ]
    # A program that an indexer starts has its command line for a moment.
    return [process for process in found if process.info["ppid"] not in {each.pid for each in found}]


class Mind:
    """The domain with no hub around it."""

    def __init__(self, folder):
        self.folder = folder
        self.hive = None

    def configure(self, **settings):
        (self.folder / "config.toml").write_text(tomlkit.dumps({"memory": settings}))

    async def start(self):
        self.hive = Hive(Home(self.folder))
        self.memory, self.texts = self.hive.get(Memory), self.hive.get(Search)
        await self.hive.start()

    async def stop(self):
        await self.hive.stop()

    async def restart(self):
        await self.stop()
        await self.start()

    def add(self, content, kind="note", tags=(), scope=SCOPE):
        return self.memory.add(Author("human", "human", "human"), scope, kind, content, tags)[0]

    def learn(self):
        return {name: self.add(content).id for name, content in FACTS.items()}

    def status(self):
        return self.texts.status([collection(SCOPE)])

    async def search(self, query, kind=None, tags=(), patience=PATIENCE):
        return await self.memory.search(Selection([SCOPE], kind, tags), query, 5, patience=patience)

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (value := await result if asyncio.iscoroutine(result := condition()) else result):
            assert time.monotonic() < deadline, self.status()
            await asyncio.sleep(0.05)
        return value

    async def indexed(self):
        await self.until(lambda: (status := self.status()).state == "ready" and not status.pending)
        return self.status()

    async def understands(self, entry_id, query=PARAPHRASE):
        """Waits until a query that shares no word with the entry puts it first."""

        async def first():
            findings = await self.search(query)
            return findings.mode == "hybrid" and [found.entry.id for found in findings.found[:1]] == [
                entry_id
            ]

        await self.until(first)
