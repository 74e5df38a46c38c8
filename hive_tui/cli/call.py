"""`hive call`."""

import json
from typing import Annotated

import typer

from hive_tui.cli.app import app
from hive_tui.cli.calling import client, text_or_input
from hive_tui.cli.output import print_json
from hive_tui.link.errors import HiveError


@app.command()
def call(
    tool: Annotated[str, typer.Argument(metavar="TOOL")],
    command: Annotated[str | None, typer.Argument(metavar="[COMMAND]", help="`help` lists them.")] = None,
    params: Annotated[str | None, typer.Argument(metavar="[JSON]", help="- reads standard input.")] = None,
) -> None:
    """Run any tool's command, and print the result as JSON."""
    if command and params is None and (command == "-" or command.lstrip().startswith(("{", "["))):
        command, params = None, command
    try:
        arguments = json.loads(text_or_input(params or "{}"))
    except (ValueError, RecursionError) as error:
        raise HiveError(
            f'The parameters are not JSON ({error}); write them as \'{{"name": "value"}}\'.'
        ) from None
    if not isinstance(arguments, dict):
        raise HiveError('The parameters should be one JSON object; write them as \'{"name": "value"}\'.')
    print_json(client().call(tool, command, arguments))
