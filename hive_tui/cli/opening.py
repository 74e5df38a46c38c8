"""Opening the console. A bare `hive` comes straight here, and never waits for typer."""

import contextlib
import gc
import sys
from typing import TYPE_CHECKING

from hive_tui.core.home import Home
from hive_tui.link.errors import HiveError

if TYPE_CHECKING:
    from hive_tui.console.base import BaseApp


def open_console(in_process: bool = False) -> None:
    home = home_of_a_human()
    need_terminal()
    with contextlib.ExitStack() as stack:
        if in_process:
            from hive_tui.hub import running

            stack.enter_context(running.in_process(home))
        from hive_tui.console.app import HiveApp

        run_console(HiveApp, home)


def home_of_a_human() -> Home:
    home = Home.find()
    if home.ling_token():
        raise HiveError(
            "This is a ling's pane, and the console is the human's; press Ctrl+Q to go back to it."
        )
    return home


def need_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise HiveError("The console needs a terminal; `hive --help` lists the commands for scripts.")


def run_console(app_class: "type[BaseApp]", home: Home) -> None:
    with contextlib.closing(home.client()) as client:
        opened = app_class(home, client)
        # Each full collection would walk all that the imports made, and hold up a key for 50 ms.
        gc.freeze()
        gc.set_threshold(10_000)
        # A key passes through three threads, and at each would wait the default 5 ms for the one at work.
        sys.setswitchinterval(0.001)
        opened.run()
    sys.exit(opened.return_code or 0)
