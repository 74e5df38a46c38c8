"""`hive` with no command: the console."""

import contextlib
import gc
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from hive_tui.cli.app import app
from hive_tui.cli.output import say
from hive_tui.core.home import Home
from hive_tui.link.errors import HiveError

if TYPE_CHECKING:
    from hive_tui.console.base import BaseApp


@app.callback(invoke_without_command=True)
def console(
    context: typer.Context,
    in_process: Annotated[
        bool, typer.Option("--in-process", help="Run the hub inside the console, and stop it on quitting.")
    ] = False,
) -> None:
    if context.invoked_subcommand:
        if in_process:
            raise typer.BadParameter(
                "it is for the console; leave out the command.", param_hint="--in-process"
            )
        return
    home = home_of_a_human()
    _need_terminal()
    with contextlib.ExitStack() as stack:
        if in_process:
            from hive_tui.hub import running

            stack.enter_context(running.in_process(home))
        from hive_tui.console.app import HiveApp

        run_console(HiveApp, home)


@app.command()
def demo() -> None:
    """Open the console on a throwaway project, with scripted lings that need no model or account."""
    from hive_tui.demo.stage import staged

    _need_terminal()
    say("Setting up a throwaway project...", err=True)
    with staged() as home:
        from hive_tui.console.app import HiveApp

        run_console(HiveApp, home)


@app.command(hidden=True)
def popup() -> None:
    """The ask queue alone. hive's tmux runs this over an attached ling."""
    from hive_tui.console.asks.popup import AskPopup

    home = home_of_a_human()
    _need_terminal()
    run_console(AskPopup, home)


def home_of_a_human() -> Home:
    home = Home.find()
    if home.ling_token():
        raise HiveError(
            "This is a ling's pane, and the console is the human's; press Ctrl+Q to go back to it."
        )
    return home


def _need_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise HiveError("The console needs a terminal; `hive --help` lists the commands for scripts.")


def run_console(app_class: "type[BaseApp]", home: Home) -> None:
    with contextlib.closing(home.client()) as client:
        opened = app_class(home, client)
        # Each full collection would walk all that the imports made, and hold up a key for 50 ms.
        gc.freeze()
        gc.set_threshold(10_000)
        opened.run()
    raise typer.Exit(opened.return_code or 0)
