"""A real hub and its indexer, killed."""

import itertools
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from tests.rig.memory import FACTS, PARAPHRASE, indexers, memory_of
from tests.rig.user import has_ended
from tests.rig.waiting import until

pytestmark = pytest.mark.full


@pytest.fixture
def memory(user, minilm):
    user.configure(memory={"embedder": "local", "local_model": str(minilm)})
    yield memory_of(user.client)
    user.clean_up()
    until(lambda: not indexers(user.home.data))


def understands(memory, entry_id):
    def first():
        found = memory("search", query=PARAPHRASE, scope="project")
        return found["mode"] == "hybrid" and [row["id"] for row in found["results"][:1]] == [entry_id]

    until(first, timeout=120, explain=lambda: memory("status"))


def test_four_writers_lose_nothing_when_the_indexer_is_killed_and_its_file_cut_short(user, memory):
    wanted = memory("add", content=FACTS["passwords"])["id"]
    understands(memory, wanted)
    harmed = threading.Event()

    def write(writer):
        add, acknowledged = memory_of(user.connect()), {}
        for number in itertools.count():
            if number >= 40 and harmed.is_set():
                break
            text = f"Parcel w{writer}n{number} left the warehouse."
            acknowledged[add("add", content=text)["id"]] = text
            harmed.wait(0.02)
        return acknowledged

    index, (indexer,) = Path(memory("status")["index_path"]), indexers(user.home.data)

    def frozen_mid_write():
        indexer.suspend()
        if (index / "sizes.json").exists():  # it is absent only during a write
            return indexer.resume()
        return True

    with ThreadPoolExecutor(4) as pool:
        writers = pool.map(write, range(4))
        try:
            until(frozen_mid_write, timeout=60)
            os.truncate(index / "chroma.sqlite3", 5000)
            indexer.kill()
        finally:
            harmed.set()
        acknowledged = {key: text for each in writers for key, text in each.items()}

    stored = memory("query", scope="project", limit=10_000)["results"]
    assert {row["id"]: row["content"] for row in stored} == acknowledged | {wanted: FACTS["passwords"]}
    understands(memory, wanted)
    until(lambda: not memory("status")["pending"], timeout=120)
    by_meaning = memory("search", query="shipment dispatched from depot", scope="project", limit=1000)[
        "results"
    ]
    assert len({row["id"] for row in by_meaning} & acknowledged.keys()) >= min(len(acknowledged), 1000) * 0.95


def test_ten_hub_restarts_leave_one_indexer_and_the_hub_never_loads_a_model(user, memory):
    memory("query")
    assert not indexers(user.home.data), "Nothing has needed one yet."
    wanted = memory("add", content=FACTS["passwords"])["id"]
    for restart in range(10):
        memory("add", content=f"Restart number {restart}.")
        if restart == 5:  # the others die while they start
            understands(memory, wanted)
        (indexer,) = until(lambda: indexers(user.home.data))
        user.kill_hub()
        until(lambda: has_ended(indexer))  # noqa: B023

    understands(memory, wanted)
    hub, (indexer,) = psutil.Process(user.hub_pid()), indexers(user.home.data)
    before = hub.num_fds() + indexer.num_fds()
    for number in range(30):
        memory("add", content=f"Call number {number}.")
        memory("search", query=f"call {number}")
    assert hub.num_fds() + indexer.num_fds() <= before + 10
    if psutil.LINUX:
        loaded = [" ".join(part.path for part in process.memory_maps()) for process in (hub, indexer)]
        for library in ("chromadb", "onnxruntime", "numpy"):
            assert [library in paths for paths in loaded] == [False, True]


def test_a_running_hub_follows_the_ollama_host_of_the_users_latest_shell(user, ollama_server):
    ollama_server.add_model("nomic-embed-text")
    user.configure(memory={"embedder": "ollama"})
    user.call("memory", "add", content=FACTS["passwords"])
    assert "OLLAMA_HOST" in user.run("memory", "status", "--wait", check=False).stderr
    status = user.json("memory", "status", "--wait", "--json", env={"OLLAMA_HOST": ollama_server.url})
    assert (status["embedder"], status["pending"]) == ("ollama", 0)
