"""How soon a key press shows in the real console on a large board and in a large diff, beside small ones.

python -m benchmarks.console_tabs [PRESSES]
"""

import json
import os
import statistics
import sys
import time
from pathlib import Path

from benchmarks.rig import drain, on_terminal, throwaway_user, wait_for
from tests.rig.user import HIVE


def report(label: str, terminal: int, moves: list[tuple[bytes, str]]) -> None:
    """From writing a key to reading the cursor's bar on the line that it leads to."""
    times = []
    for key, line in moves:
        drain(terminal, 0.1)
        start = time.perf_counter()
        os.write(terminal, key)
        wait_for(terminal, f"▌[^H\\n]{{0,400}}{line}".encode())
        times.append((time.perf_counter() - start) * 1000)
    print(f"{label:22} key p50 {statistics.median(times):5.1f} ms   worst {max(times):5.1f} ms")


def measure(cards: int, lines: int, presses: int) -> None:
    with throwaway_user() as user:
        plan = user.root / "plan.json"
        plan.write_text(json.dumps([{"title": f"job{number:04}"} for number in range(cards)]))
        user.call("kanban", "import", path=str(plan))
        code = "".join(f"value{number:05} = len('text') + {number}\n" for number in range(lines))
        Path(user.spawn("ada", worktree=True)["worktree"], "big.py").write_text(code)
        with on_terminal([HIVE], user.repo) as (terminal, _):
            wait_for(terminal, b"ada")
            drain(terminal, 1)
            os.write(terminal, b"d")
            wait_for(terminal, b"value00001")
            os.write(terminal, b"jj")
            ends = [(b"G", ""), (b"k", f"value{lines - 1:05}"), (b"g", "big.py")]
            report(f"diff of {lines:,} lines", terminal, ends * (presses // 3))
            os.write(terminal, b"q")
            drain(terminal, 1)
            os.write(terminal, b"2")
            wait_for(terminal, b"job0001")
            ends = [(b"G", f"job{cards - 1:04}"), (b"k", f"job{cards - 2:04}"), (b"g", "job0000")]
            report(f"board of {cards:,} cards", terminal, ends * (presses // 3))


def main(presses: int = 30) -> None:
    measure(100, 100, presses)
    measure(2000, 10_000, presses)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
