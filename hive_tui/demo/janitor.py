"""Waits for the demo to end, however it ends, and removes all that it made."""

import shutil
import sys
from pathlib import Path

from hive_tui.core.home import Home


def main(root: Path) -> None:
    sys.stdin.buffer.read()
    home = Home(root / "home")
    try:
        home.shut_down(kill=True)
    finally:
        for folder in (root, home.runtime):
            shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
