"""How soon an ask is on the screen of the real console, beside a key that opens the help page.

python -m benchmarks.console_asks [ROUNDS]
"""

import os
import statistics
import sys
import time

from benchmarks.rig import drain, on_terminal, throwaway_user, wait_for
from tests.rig.user import HIVE

MIB = 1 << 20
FILLINGS = {
    "a short ask": "",
    "1 MiB in short lines": "- one `more`\n" * (MIB // 14),
    "1 MiB in one line": "one `more` " * (MIB // 12),
}


def report(label: str, times: list[float], cpu: float) -> None:
    print(
        f"{label:22} first {times[0]:6.1f} ms   p50 {statistics.median(times):6.1f} ms   "
        f"worst {max(times):6.1f} ms   console CPU {cpu / len(times) * 1000:6.1f} ms"
    )


def main(rounds: int = 10) -> None:
    with throwaway_user() as user:
        ada = user.as_ling(user.spawn("ada")["name"])
        with on_terminal([HIVE], user.repo) as (terminal, console):
            wait_for(terminal, b"ada")
            # The help page goes first: just after an ask, the console ignores keys.
            for label, filling in {"the help page": None, **FILLINGS}.items():
                times, cpu = [], 0.0
                for _ in range(rounds):
                    drain(terminal, 1.2)  # an ask does not open within a second of a key
                    used, start = sum(console.cpu_times()[:2]), time.perf_counter()
                    if filling is None:
                        os.write(terminal, b"?")
                    else:
                        asked = {"question": f"Everywhere? {filling}", "options": ["yes"], "timeout_ms": 0}
                        ask_id = ada.call("hivemind", "ask", asked)["ask_id"]
                    wait_for(terminal, b"Everywhere")
                    times.append((time.perf_counter() - start) * 1000)
                    cpu += sum(console.cpu_times()[:2]) - used
                    if filling is None:
                        os.write(terminal, b"\x1b")
                    else:
                        user.call("hivemind", "dismiss", ask_id=ask_id)
                report(label, times, cpu)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
