"""How soon a key press shows in the real console, at rest and under a flood of shouts.

python -m benchmarks.console_keys [LINGS] [SECONDS]
"""

import contextlib
import itertools
import os
import random
import statistics
import sys
import threading
import time
from collections.abc import Iterator

from benchmarks.rig import drain, on_terminal, throwaway_user, wait_for
from hive_tui.link.client import Client
from tests.rig.user import HIVE, User

SHOUTS_A_SECOND = 300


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

    def report(label: str, sent: list[int]) -> None:
        before, cpu = sent[0], sum(console.cpu_times()[:2])
        times = presses(terminal, seconds)
        print(
            f"{label:8} {(sent[0] - before) / seconds:4.0f} shouts/s   key p50 {statistics.median(times):5.1f} ms   "
            f"p95 {statistics.quantiles(times, n=20)[-1]:5.1f} ms   "
            f"CPU {(sum(console.cpu_times()[:2]) - cpu) / seconds:4.0%}   RSS {console.memory_info().rss >> 20} MiB"
        )

    with on_terminal([HIVE], user.repo) as (terminal, console):
        wait_for(terminal, b"ling001")
        drain(terminal, 1)
        report("at rest", [0])
        with flood(lings) as sent:
            for round_ in range(1, 4):
                report(f"flood {round_}", sent)


def main(count: int = 200, seconds: int = 20) -> None:
    with throwaway_user() as user:
        measure(user, count, seconds)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
