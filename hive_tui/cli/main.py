"""The entry point."""

import sys

from hive_tui.cli.app import app
from hive_tui.core.discovery import modules_in
from hive_tui.core.text import plain
from hive_tui.link.errors import HiveError


def main() -> None:
    modules_in("hive_tui.cli")
    try:
        app(prog_name="hive")
    except HiveError as error:
        sys.exit(f"hive: {plain(str(error))}")
    except OSError as error:
        sys.exit(f"hive: {error.filename or 'the system'}: {error.strerror or error}.")
