"""`hive web`: the console in a browser."""

import contextlib
from importlib.util import find_spec
from typing import Annotated

import typer

from hive_tui.cli.app import app
from hive_tui.cli.opening import home_of_a_human, run_console
from hive_tui.cli.output import say
from hive_tui.link.errors import HiveError


@app.command()
def web(
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="The port on 127.0.0.1; 0 takes a free one.")
    ] = 0,
) -> None:
    """Serve the console to a browser on this machine, behind a token. Prints the address."""
    home = home_of_a_human()
    if not find_spec("textual_serve"):
        raise HiveError(
            "`hive web` needs the `web` extra; in hive's clone, run `scripts/setup web` or `pip install '.[web]'`."
        )
    import asyncio

    from hive_tui.console.app import HiveApp
    from hive_tui.web.server import serve

    def ready(address: str) -> None:
        say(address)
        say("Open it in a browser. Whoever has this address can run programs as you. Ctrl+C stops.", err=True)

    with contextlib.closing(home.client()) as client:
        HiveApp(home, client)  # so that a broken config or hub is named here, not behind a blank page
    asyncio.run(serve(port, ready))


@app.command(hidden=True)
def web_console() -> None:
    """One browser tab's console. `hive web` runs this."""
    from hive_tui.console.app import HiveApp

    run_console(HiveApp, home_of_a_human())
