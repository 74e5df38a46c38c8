"""Plays `hive demo` in a terminal of its own, by its keys, and photographs it."""

import os
import sys
import tempfile
import time
from pathlib import Path

from rich.console import Console
from rich.text import Text

from screenshots.camera import save_png
from tests.rig.isolation import isolated_user
from tests.rig.terminal import Terminal
from tests.rig.waiting import until

SIZE = (132, 34)
_A_MOMENT = 1.2
"""For the last of a screen to be drawn, and for a new ask to take keys."""


def photograph(terminal: Terminal, path: Path) -> None:
    screen = Text.from_ansi(terminal.tmux("capture-pane", "-peN").removesuffix("\n"))
    console = Console()
    save_png([line.render(console) for line in screen.split()], path)


def play(terminal: Terminal, folder: Path) -> None:
    def do(keys: str, *cues: str, picture: str = "") -> None:
        for key in keys.split():
            terminal.press(key)
            time.sleep(_A_MOMENT / 4)
        terminal.sees(*cues, timeout=60)
        time.sleep(_A_MOMENT)
        if picture:
            photograph(terminal, folder / f"{picture}.png")
            print(folder / f"{picture}.png")

    def jump(words: str, cue: str) -> None:
        do("C-p", "Palette")
        terminal.type(words)
        do("", cue)
        do("Enter")

    terminal.run("hive demo")
    do("", "2 waiting", "carts go in SQLite", "stray spaces")
    if "Permission" in terminal.text:
        do("C-n", "half cent")
    do("Down", "Half up", picture="ask")
    do("2", "Permission", picture="permission")
    do("Escape", "Totals are exact")
    jump("1-round", "1-round")
    do("", "quantize", picture="swarm")
    do("w", "skeptic", picture="wall")
    do("Escape")
    jump("1-round", "1-round")
    do("s", "Story", "answered", picture="story")
    do("Escape d", "quantize", "Files", picture="diff")
    do("Escape 2", "In review", picture="board")
    do("3", "Money is Decimal", picture="memory")
    do("5", "Agreed", picture="agora")
    do("1 T", "Theme")
    terminal.type("daylight")
    do("Enter", "Shouts", picture="light")


def main(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as root, isolated_user(Path(root)) as user:
        os.environ |= {"COLORTERM": "truecolor", "TMPDIR": str(user.root / "tmp")}
        terminal = Terminal(user, SIZE)
        try:
            play(terminal, folder)
        finally:
            terminal.close()
            until(lambda: not any((user.root / "tmp").glob("hive-demo-*")), 60)


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else Path(__file__).parent).resolve())
