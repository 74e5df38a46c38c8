"""Records a new format version: put a config.toml in its folder, then `python -m tests.formats.record FOLDER`."""

import gzip
import json
import shutil
import sys
import tempfile
from pathlib import Path

from hive_tui.config.files import load
from hive_tui.hub.running import in_process
from hive_tui.link.reporting import report
from hive_tui.store.backups import Backups
from tests.rig.isolation import isolated_user
from tests.rig.puppet import ask, shout, steps
from tests.rig.puppets import Puppets


def settings(config_file):
    return {
        name: table.model_dump(mode="json", exclude_unset=True)
        for name, table in load(config_file).tables.items()
    }


def unpack(folder, user):
    shutil.copy(folder / "config.toml", user.home.config_file)
    user.home.store_file.write_bytes(gzip.decompress((folder / "hive.db.gz").read_bytes()))


def work(user):
    """A little of everything, and the calls that read it back. Nothing here expires."""
    puppets = Puppets(user)
    schema = user.call(
        "kanban", "create", title="Schema 表", priority="high", files=["db.sql"], status="done"
    )
    user.call("kanban", "create", title="API", description="Two\nlines", depends_on=[schema["id"]])
    old, new = (
        user.call("memory", "add", type="decision", content=text, tags=["carts"], duration="permanent")["id"]
        for text in ("Carts go in cookies", "Carts go in SQLite, as `cart_rows`")
    )
    user.call("kg", "edge", **{"from": new, "to": old, "relation": "supersedes"})
    user.call("notes", "write", name="plan.md", content="# Plan\n", shared=True)

    script = steps(
        ask("Which rounding?", options=["up", "even"]), shout("completed", "Rounded", data={"tests": 3})
    )
    puppets.spawn("ada", worktree=True, task=script)
    user.call("hivemind", "respond", ask_id=user.wait_asks()[0]["ask_id"], decision="even")
    puppets.results("ada", 2)
    user.wait_state("ada", "idle")
    report(
        user.home,
        user.token("ada"),
        {"event": "usage", "key": "one", "tokens": 900, "cost_usd": 0.25},
        wait=True,
    )
    puppets.spawn("cy")
    opening = {"participants": ["cy"], "topic": "Storage", "message": "SQLite"}
    dialogue = user.as_ling("ada").call("agora", "dialogue", opening)["dialogue_id"]
    for name in ("ada", "cy"):
        user.as_ling(name).call("agora", "dispatch", {"dialogue_id": dialogue, "signal": "approve"})
    user.call("agent", "kill", agent_id="all")

    puppets.spawn("bob", task=steps(ask("Ship it?", options=["yes", "no"], timeout_ms=0)))
    user.wait_state("bob", "asking")
    user.call("agent", "dispatch", agent_id="bob", prompt="Then write the notes", files=["NOTES.md"])
    user.tmux("kill-server")
    user.wait_state("bob", "lost")
    return [
        ["kanban", "list", {}],
        ["memory", "metadata", {"tags": ["carts"]}],
        ["memory", "search", {"query": "cart_rows"}],
        ["memory", "get", {"id": old}],
        ["memory", "get", {"id": new}],
        ["notes", "read", {"name": "plan.md", "shared": True}],
        ["agora", "history", {"dialogue_id": dialogue}],
        ["hivemind", "status", {}],
        ["hivemind", "messages", {}],
        ["hivemind", "history", {}],
        ["agent", "tasks", {}],
    ]


def steady(value):
    """Without what depends on where or when it is read, or on how search ranks."""
    if isinstance(value, dict):
        return {key: steady(inner) for key, inner in value.items() if key not in ("cwd", "score")}
    return [steady(inner) for inner in value] if isinstance(value, list) else value


def main(folder):
    with tempfile.TemporaryDirectory() as parent, isolated_user(Path(parent)) as user:
        with in_process(user.home):
            calls, root = work(user), str(user.repo)
        backups = Backups(user.home.store_file)
        backups.make()
        (folder / "hive.db.gz").write_bytes(gzip.compress(backups.kept()[0].read_bytes(), mtime=0))
    with tempfile.TemporaryDirectory() as parent, isolated_user(Path(parent)) as user:
        unpack(folder, user)
        with in_process(user.home):
            project = user.call("project", "relink", project=root)["id"]
            reads = [{"call": call, "result": steady(user.client.call(*call))} for call in calls]
    expected = {"project": project, "settings": settings(folder / "config.toml"), "reads": reads}
    (folder / "expected.json").write_text(json.dumps(expected, indent=1, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
