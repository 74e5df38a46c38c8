"""`hive memory`: changing entries, and looking after the whole."""

from pathlib import Path
from typing import Annotated, Any

import typer

from hive_tui.cli.app import FREE_TEXT
from hive_tui.cli.calling import call
from hive_tui.cli.memory import Body, Id, Kind, Lasting, Scope, Tags, memory, standing
from hive_tui.cli.memory_progress import busy, follow_index, show_indexing
from hive_tui.cli.output import AsJson, print_json, say
from hive_tui.link.scripting import text_or_input

File = Annotated[Path, typer.Argument(metavar="FILE")]
Undo = Annotated[bool, typer.Option("--undo", help="Do the opposite.")]


def _change(command: str, entry_id: str, **params: Any) -> None:
    say(standing(call("memory", command, id=entry_id, **params)))


@memory.command(context_settings=FREE_TEXT)
def edit(
    entry_id: Id,
    text: Annotated[str | None, Body] = None,
    kind: Kind = None,
    tags: Tags = None,
    duration: Lasting = None,
) -> None:
    """Change an entry's text, type, tags or duration."""
    _change("edit", entry_id, content=text and text_or_input(text), type=kind, tags=tags, duration=duration)


@memory.command()
def pin(entry_id: Id, undo: Undo = False) -> None:
    """Keep an entry from expiring."""
    _change("pin", entry_id, undo=undo)


@memory.command()
def release(entry_id: Id, undo: Undo = False) -> None:
    """Take an entry out of retrieval, or with --undo restore any entry."""
    _change("release", entry_id, undo=undo)


@memory.command()
def promote(entry_id: Id) -> None:
    """Keep an entry one duration longer."""
    _change("promote", entry_id)


@memory.command()
def demote(entry_id: Id) -> None:
    """Keep an entry one duration shorter."""
    _change("demote", entry_id)


@memory.command()
def pollinate(entry_id: Id) -> None:
    """Share an entry with every project."""
    _change("pollinate", entry_id)


@memory.command()
def status(
    wait: Annotated[bool, typer.Option("--wait", help="First wait until everything is indexed.")] = False,
    scope: Scope = None,
    as_json: AsJson = False,
) -> None:
    """Show how many entries there are, and how the index stands."""
    now = follow_index(scope) if wait else call("memory", "status", scope=scope)
    if as_json:
        return print_json(now)
    say(
        f"Entries:  {now['entries']:,}" + (f" ({now['pending']:,} not yet indexed)" if now["pending"] else "")
    )
    say(f"Embedder: {now['embedder']}{f' ({model})' if (model := now['model']) else ''}, {now['state']}")
    return say(f"Index:    {now['index_path']}\n{now['note']}".strip())


@memory.command()
def reindex() -> None:
    """Build the vector index again. After Ctrl+C it goes on in the background."""
    call("memory", "reindex")
    say(f"Indexed {follow_index('all')['entries']:,} entries.")


@memory.command()
def cleanup(
    scope: Scope = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only count them.")] = False,
) -> None:
    """Delete expired, released and superseded entries for good."""
    with busy("Cleaning up"):
        count = call("memory", "cleanup", scope=scope, dry_run=dry_run)["deleted"]
    say(f"{'Would delete' if dry_run else 'Deleted'} {count:,} {'entry' if count == 1 else 'entries'}.")


@memory.command()
def export(file: File, scope: Scope = None) -> None:
    """Write entries, edges and notes to a JSON file."""
    with busy("Exporting"):
        done = call("memory", "export", path=str(file.absolute()), scope=scope)
    say("Wrote {path}. Entries: {entries:,}. Edges: {edges:,}. Notes: {notes:,}.".format_map(done))


@memory.command("import")
def import_(file: File, as_json: AsJson = False) -> None:
    """Read an export. Safe to repeat."""
    with busy("Importing"):
        done = call("memory", "import", path=str(file.absolute()))
    if as_json:
        return print_json(done)
    entries = "Entries: {imported:,} imported, {updated:,} updated, {skipped:,} already here."
    say(f"{entries} Edges: {{edges:,}}. Notes: {{notes:,}}.".format_map(done))
    return show_indexing()
