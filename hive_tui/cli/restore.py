"""`hive restore`."""

import fcntl
import os
import signal
import time
from typing import Annotated

import typer

from hive_tui.cli.app import app
from hive_tui.cli.output import say
from hive_tui.core.home import Home
from hive_tui.link.errors import HiveError


@app.command()
def restore(
    force: Annotated[bool, typer.Option("--force", help="Even though the store is sound.")] = False,
) -> None:
    """Replace a damaged store with its newest sound backup. The old one is kept, and lings keep running."""
    from hive_tui.store.backups import Backups, damage

    home = Home.find()
    if home.ling_token():
        raise HiveError("That is only for the human; use a terminal outside the ling's pane.")
    if (
        not force
        and home.store_file.exists()
        and home.store_file.stat().st_size
        and not damage(home.store_file)
    ):
        raise HiveError(
            f"{home.store_file} is sound, and going back would lose what is newer; --force does it."
        )
    home.prepare()
    # With the first lock no client can start a hub; the second is ours once the present hub has left.
    with (home.data / "start.lock").open("w") as starting, (home.data / "hub.lock").open("a+") as running:
        fcntl.flock(starting, fcntl.LOCK_EX)
        try:
            fcntl.flock(running, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            running.seek(0)
            os.kill(int(running.read()), signal.SIGTERM)
            fcntl.flock(running, fcntl.LOCK_EX)
        used, aside = Backups(home.store_file).restore()
    say(f"Restored the backup of {time.strftime('%F %R', time.localtime(used.stat().st_mtime))}.")
    say(f"The store that it replaced is in {aside}.")
    if home.tmux_socket.exists():
        say(f"Lings newer than the backup are not in it; see them with `tmux -S {home.tmux_socket} ls`.")
