"""Lings work while the hub, the indexer, the console and bridges are killed at random.

For a long run: CHAOS_KILLS=200 CHAOS_SEED=7 scripts/test --full -n0 -s tests/faults/test_chaos.py
"""

import collections
import concurrent.futures
import contextlib
import itertools
import json
import os
import random
import shlex
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest

from tests.rig.terminal import Terminal
from tests.rig.waiting import until

KILLS = int(os.environ.get("CHAOS_KILLS", "12"))
SEED = int(os.environ.get("CHAOS_SEED", "1"))
NAMES = ("ada", "bob", "cy")


class Swarm:
    def __init__(self, user):
        self.user = user
        self.diaries = user.root / "diaries"
        self.diaries.mkdir()
        worker = [sys.executable, "-P", str(Path(__file__).with_name("worker.py")), str(self.diaries)]
        user.script("hive-scripted", f"exec {shlex.join(worker)}")
        self.lings = [user.spawn(name, agent="scripted") for name in NAMES]
        self.sent = collections.defaultdict(list)
        self.answered = collections.defaultdict(list)
        self._jobs = itertools.count()

    def play_human(self, more_work):
        """One round of answering and dispatching. True once all is quiet."""
        status = self.user.call("hivemind", "status")
        for ask in status["pending_asks"]:
            self.user.call("hivemind", "respond", ask_id=ask["ask_id"], decision=f"answer-{ask['question']}.")
            self.answered[ask["agent_id"]].append(ask["question"])
        for ling in status["agents"]:
            if more_work and ling["queued"] < 2:
                job = f"job{next(self._jobs)}"
                self.user.call("agent", "dispatch", agent_id=ling["agent_id"], prompt=f"do {job}")
                self.sent[ling["agent_id"]].append(job)
        return all((ling["state"], ling["queued"]) == ("idle", 0) for ling in status["agents"])

    def noted(self, ling, kind):
        rows = (self.diaries / ling["agent_id"]).read_text().split("\n")[:-1]
        return [value for noted, value in map(json.loads, rows) if noted == kind]

    def unheard(self):
        missing = []
        for ling in self.lings:
            heard = "".join(self.noted(ling, "heard"))
            missing += [job for job in self.answered[ling["agent_id"]] if f"answer-{job}." not in heard]
        return missing


def victims(kind, swarm, terminal):
    """Found from processes that this test started, never by name alone."""
    with contextlib.suppress(psutil.Error, ValueError):
        hub = psutil.Process(int((swarm.user.home.data / "hub.lock").read_text()))
        if kind == "hub":
            return [hub] if str(swarm.user.home.data) in hub.cmdline() else []
        parents, word = {
            "indexer": ([hub.pid], "indexer"),
            "bridge": ([ling["pid"] for ling in swarm.lings], " bridge "),
            "console": ([int(terminal.tmux("display", "-p", "#{pane_pid}"))], "bin/hive"),
        }[kind]
        family = [child for pid in parents for child in psutil.Process(pid).children(recursive=True)]
        # One that was killed earlier may be a zombie, which has no command line.
        return [child for child in family if word in " ".join(child.as_dict(["cmdline"])["cmdline"] or ())]
    return []


@pytest.mark.full
@pytest.mark.timeout(300 + KILLS * 30)
def test_nothing_acknowledged_is_lost_and_nothing_is_done_twice(user, minilm):
    user.configure(memory={"embedder": "local", "local_model": str(minilm)})
    swarm, terminal, chance, calm = Swarm(user), Terminal(user), random.Random(SEED), threading.Event()
    terminal.run("while :; do hive; done")

    def human():
        while not calm.wait(0.1):
            swarm.play_human(more_work=True)

    kinds = (["hub", "bridge", "hub", "indexer", "bridge", "console"] * KILLS)[:KILLS]
    chance.shuffle(kinds)
    with contextlib.closing(terminal), concurrent.futures.ThreadPoolExecutor(1) as pool:
        working = pool.submit(human)
        try:
            for kind in kinds:
                time.sleep(chance.uniform(0, 2.5))
                found = until(
                    lambda kind=kind: working.done() or victims(kind, swarm, terminal),
                    120,
                    lambda kind=kind: kind,
                )
                if working.done():
                    break
                with contextlib.suppress(psutil.NoSuchProcess):
                    chance.choice(found).kill()
        finally:
            calm.set()
        working.result()

    def settled():
        return swarm.play_human(more_work=False) and not swarm.unheard() and not user.asks()

    until(settled, 180, lambda: f"{swarm.unheard()}\n{user.call('agent', 'tasks', limit=0)}")
    until(lambda: user.call("memory", "status")["pending"] == 0, 180)
    found = {
        "shout": [each["message"] for each in user.call("hivemind", "messages", limit=10_000)["messages"]],
        "create": [card["title"] for card in user.call("kanban", "list")["cards"]],
        "add": [entry["content"].split()[-1] for entry in all_notes(user)],
        "ask": [job for jobs in swarm.answered.values() for job in jobs],
    }
    for kind, jobs in found.items():
        acknowledged = {job for ling in swarm.lings for job in swarm.noted(ling, kind)}
        assert acknowledged, kind
        assert acknowledged - set(jobs) == set(), kind
        assert [job for job, times in collections.Counter(jobs).items() if times > 1] == [], kind
    for ling in swarm.lings:
        assert swarm.noted(ling, "prompt") == swarm.sent[ling["agent_id"]]
        assert swarm.noted(ling, "refused") == []
    until(lambda: user.call("memory", "search", query="lessons from the work")["mode"] == "hybrid", 120)
    print(dict(collections.Counter(kinds)), {kind: len(jobs) for kind, jobs in found.items()})


def all_notes(user):
    for offset in itertools.count(0, 100):
        if not (page := user.call("memory", "query", type="note", limit=100, offset=offset)["results"]):
            return
        yield from page
