"""The entry point."""

import gc
import sys

from hive_tui.core.discovery import modules_in
from hive_tui.core.text import plain
from hive_tui.link.errors import HiveError


def main() -> None:
    # Start-up makes many objects and no garbage, and collecting at the usual pace costs a fifth of its time.
    gc.set_threshold(200_000)
    try:
        if sys.argv[1:]:
            _run(sys.argv[1:])
        else:
            from hive_tui.cli.opening import open_console

            open_console()
    except HiveError as error:
        sys.exit(f"hive: {plain(str(error))}")
    except OSError as error:
        sys.exit(f"hive: {error.filename or 'the system'}: {error.strerror or error}.")
    finally:
        gc.freeze()  # spares the collection at exit


def _run(arguments: list[str]) -> None:
    from hive_tui.cli.app import app

    modules_in("hive_tui.cli")
    # typer builds every command that it knows before it runs one.
    wanted = arguments[0]
    commands = [
        each
        for each in app.registered_commands
        if each.callback and (each.name or each.callback.__name__) == wanted
    ]
    groups = [each for each in app.registered_groups if each.name == wanted]
    if commands or groups:
        app.registered_commands, app.registered_groups = commands, groups
    app(arguments, prog_name="hive")
