"""How soon a key press shows in the real console, at rest and under a flood of shouts.

python -m benchmarks.console_keys [LINGS] [SECONDS]
"""

import contextlib
import itertools
import os
import pty
import random
import re
import select
import statistics
import sys
import tempfile
import termios
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from hive_tui.link.client import Client
from tests.rig.user import HIVE, User

SHOUTS_A_SECOND = 300
ROWS, COLUMNS = 50, 180


def wait_for(terminal: int, pattern: bytes) -> None:
    seen = b""
    while not re.search(pattern, seen):
        if not select.select([terminal], [], [], 60)[0]:
            raise SystemExit(f"The console never showed {pattern!r}.")
        seen = seen[-1000:] + os.read(terminal, 65536)


def drain(terminal: int, seconds: float) -> None:
    end = time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        if select.select([terminal], [], [], left)[0]:
            os.read(terminal, 65536)


def presses(terminal: int, seconds: float) -> list[float]:
    """Milliseconds from writing j or k to reading the cursor's bar on the other ling's line."""
    times, end = [], time.monotonic() + seconds
    while time.monotonic() < end:
        for key, name in ((b"j", "ling001"), (b"k", "ling000")):
            drain(terminal, random.uniform(0.1, 0.25))
            start = time.perf_counter()
            os.write(terminal, key)
            wait_for(terminal, f"▌[^H\\n]{{0,400}}{name}".encode())
            times.append((time.perf_counter() - start) * 1000)
    return times


@contextlib.contextmanager
def flood(lings: list[Client]) -> Iterator[list[int]]:
    done, sent = threading.Event(), [0]
    start, steps = time.monotonic(), itertools.count()

    def shout() -> None:
        for step in steps:
            if done.wait(max(0, start + step / SHOUTS_A_SECOND - time.monotonic())):
                return
            said = {"event_type": "progress", "message": f"Step {step} of a long job is done"}
            lings[step % len(lings)].call("hivemind", "shout", said)
            sent[0] += 1

    shouters = [threading.Thread(target=shout) for _ in range(4)]
    for shouter in shouters:
        shouter.start()
    try:
        yield sent
    finally:
        done.set()
        for shouter in shouters:
            shouter.join()


def measure(user: User, count: int, seconds: float) -> None:
    lings = [user.as_ling(user.spawn(f"ling{number:03}")["name"]) for number in range(count)]
    terminal, inside = pty.openpty()
    termios.tcsetwinsize(terminal, (ROWS, COLUMNS))
    console = psutil.Popen([HIVE], cwd=user.repo, env=os.environ, stdin=inside, stdout=inside, stderr=inside)

    def report(label: str, sent: list[int]) -> None:
        before, cpu = sent[0], sum(console.cpu_times()[:2])
        times = presses(terminal, seconds)
        print(
            f"{label:8} {(sent[0] - before) / seconds:4.0f} shouts/s   key p50 {statistics.median(times):5.1f} ms   "
            f"p95 {statistics.quantiles(times, n=20)[-1]:5.1f} ms   "
            f"CPU {(sum(console.cpu_times()[:2]) - cpu) / seconds:4.0%}   RSS {console.memory_info().rss >> 20} MiB"
        )

    try:
        wait_for(terminal, b"ling001")
        drain(terminal, 1)
        report("at rest", [0])
        with flood(lings) as sent:
            for round_ in range(1, 4):
                report(f"flood {round_}", sent)
    finally:
        console.kill()
        console.wait()


def main(count: int = 200, seconds: int = 20) -> None:
    with tempfile.TemporaryDirectory() as folder:
        root, path = Path(folder).resolve(), os.environ["PATH"]
        os.environ.clear()
        os.environ.update(
            HOME=folder, HIVE_HOME=f"{root}/hive", PATH=path, TERM="xterm-256color", LANG="C.UTF-8"
        )
        (root / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n")
        user = User(root)
        user.configure(memory={"embedder": "none"})
        try:
            measure(user, count, seconds)
        finally:
            user.clean_up()
            user.remove_sockets()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
