"""A whole `hive sync --all --apply` of 1,000 unchanged files, against the first sync and the bare start."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.rig.packs import Team, stamps, write

FILES = {f"skills/s{number // 10}/{number % 10 or 'SKILL'}.md": f"{number}\n" * 500 for number in range(1000)}
ROUNDS = 7


def measure(folder: Path, source: Path) -> str:
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "HIVE_HOME": str(folder / "hive")}

    def hive(*arguments: str) -> float:
        began = time.perf_counter()
        command = [sys.executable, "-m", "hive_tui", *arguments]
        subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - began

    hive("pack", "add", "team", str(source))
    hive("pack", "destination", "add", "mine", "--agent", "claude", "--scope", "root")
    first = hive("sync", "--all", "--apply")
    before = stamps(folder)
    rounds = [(hive("sync", "--all", "--apply"), hive("pack", "list", "--json")) for _ in range(ROUNDS)]
    unchanged, bare = map(statistics.median, zip(*rounds, strict=True))
    written = len(stamps(folder).items() ^ before.items())
    return (
        f"first {first:.2f} s; unchanged {unchanged:.2f} s, {unchanged / bare:.1f} times `hive pack list`; "
        f"{written} paths written"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        print("folder:", measure(root / "a", write(root / "folder", FILES)))
        print("git:   ", measure(root / "b", Team(root / "git", FILES).folder))
