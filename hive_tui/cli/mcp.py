"""`hive mcp`."""

import typer

from hive_tui.cli.app import app
from hive_tui.core.home import Home

mcp = typer.Typer()
app.add_typer(mcp, name="mcp")


@mcp.callback(invoke_without_command=True)
def serve(context: typer.Context) -> None:
    """Serve MCP on standard input and output, for any client."""
    if context.invoked_subcommand is None:
        from hive_tui.link.bridge import Bridge

        Bridge(Home.find().line("coordinator")).run()
