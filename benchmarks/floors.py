"""What the parts that hive stands on cost by themselves."""

import contextlib
import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.rig import HANDSHAKE, Figures, median_of, milliseconds, on_terminal, wait_for
from benchmarks.stand_in import PROGRAM, StandIn
from hive_tui.link.connection import Connection
from hive_tui.link.place import Place
from hive_tui.link.wire import hub_answers
from tests.rig.user import User
from tests.rig.waiting import until

BARE_TEXTUAL = """
from textual.app import App
from textual.widgets import Label
class Bare(App):
    def compose(self):
        yield Label("painted")
Bare().run()
"""
BARE_TYPER = """
import typer
def main(json: bool = False):
    print("none")
typer.run(main)
"""


def first_paint(argv: list[str], cwd: Path, word: bytes) -> float:
    began = time.perf_counter()
    with on_terminal(argv, cwd) as (terminal, _):
        wait_for(terminal, word)
        return (time.perf_counter() - began) * 1000


def run_time(argv: list[str], cwd: Path) -> float:
    return milliseconds(subprocess.run, argv, cwd=cwd, capture_output=True, check=True)


def bare_textual(user: User) -> float:
    return first_paint([sys.executable, "-c", BARE_TEXTUAL], user.repo, b"painted")


def bare_typer(user: User) -> float:
    return run_time([sys.executable, "-c", BARE_TYPER], user.repo)


@contextlib.contextmanager
def sdk_server(user: User) -> Iterator[tuple[list[Connection], Callable[[Connection], None]]]:
    """Twenty clients, and the call that they make."""
    place = Place(user.root / "floor", user.home.runtime / "floor")
    place.prepare()
    message = {"name": "shout", "arguments": {"message": "x" * 200}}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": message}).encode()
    headers = {
        "Host": "localhost:1",
        "Accept": "application/json",
        "Mcp-Protocol-Version": HANDSHAKE["protocolVersion"],
    }

    def call(connection: Connection) -> None:
        if json.loads(connection.post("/mcp", body, "", headers).read())["result"].get("isError"):
            raise SystemExit("The floor's tool failed.")

    with subprocess.Popen(
        [sys.executable, Path(__file__).with_name("floor_server.py"), place.socket]
    ) as server:
        try:
            until(lambda: hub_answers(place))
            yield [Connection(place.runtime) for _ in range(20)], call
        finally:
            server.kill()


def bare_tmux(user: User) -> Figures:
    agent = StandIn(user)
    agent.delay("started", lambda: user.tmux("-f", "/dev/null", "new-session", "-d", PROGRAM, "-"))
    spawn = median_of(15, lambda _: agent.delay("started", lambda: user.tmux("new-window", PROGRAM, "-")))
    paste = ["set-buffer", "mark0", ";", "paste-buffer", ";", "send-keys", "Enter"]
    dispatch = median_of(15, lambda _: agent.delay("mark0", lambda: user.tmux(*paste)))
    user.tmux("kill-server")
    user.home.tmux_socket.unlink()
    return {"spawn": spawn, "dispatch": dispatch}
