"""`hive init`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from hive_tui.cli.app import app
from hive_tui.cli.output import say
from hive_tui.cli.setting_up import folder, humans_home, tell_hub
from hive_tui.cli.sync import fail_on_conflicts, report
from hive_tui.library.packs.clients import Client


@app.command()
def init(
    clients: Annotated[
        list[Client] | None,
        typer.Option("--client", case_sensitive=False, help="An agent to connect. Default: those on PATH."),
    ] = None,
    workspace: Annotated[Path | None, typer.Option(help="Set up this folder alone, not your user.")] = None,
    pack: Annotated[
        str | None, typer.Option(metavar="SOURCE", help="Also add this pack, and sync it.")
    ] = None,
    schedule: Annotated[bool, typer.Option("--schedule", help="Also sync packs on a timer.")] = False,
    apply: Annotated[bool, typer.Option("--apply", help="Go ahead without asking.")] = False,
) -> None:
    """Show what hive would set up, and ask before doing it. hive works without it."""
    from hive_tui.library.packs.stored import state_of
    from hive_tui.library.packs.sync import Selection, sync
    from hive_tui.onboarding.init import Wishes, installed_clients, plan

    home, workspace = humans_home(), folder(workspace)
    setup = plan(home, Wishes(list(dict.fromkeys(clients or installed_clients())), workspace, pack, schedule))
    for note in setup.notes:
        say(note)
    if not setup.steps and not pack:
        return say("There is nothing left to set up. `hive doctor` checks the rest.")
    say("hive init will:" if apply else "hive init would:")
    for what in [*(step.what for step in setup.steps), *(["Sync the pack"] if pack else [])]:
        say(f"  • {what}")
    if not apply and not sys.stdin.isatty():
        return say("Nothing was changed. Add --apply to go ahead.")
    if not apply and not typer.confirm("Go ahead?"):
        return say("Nothing was changed.")
    for step in setup.steps:
        step.do()
    if pack:
        report(synced := sync(state_of(home), Selection(workspace or Path("/")), apply=True))
        tell_hub(home)
        fail_on_conflicts(synced)
    return say("Done. `hive` opens the console, and `hive doctor` checks the rest.")
