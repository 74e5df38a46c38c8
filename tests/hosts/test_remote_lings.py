"""A ling on another host is like any other."""

import json
import os
from pathlib import Path

import psutil
import pytest

from hive_tui.link.client import Client
from hive_tui.link.errors import HiveError
from hive_tui.link.line import Line
from hive_tui.link.place import Place
from tests.rig.model import Call
from tests.rig.terminal import Terminal
from tests.rig.user import has_ended
from tests.rig.waiting import until

pytestmark = pytest.mark.full


def test_a_shell_has_its_hosts_login_and_is_dispatched_to_attached_killed_and_resumed(hive, machines):
    far = machines.add("far")
    os.environ.update(MY_SECRET="hunter2", SHARED="with-far")
    hive.configure(hosts={"pass_env": ["SHARED"]}, worktrees={"setup": "env > setup-env"})
    (hive.repo / ".worktreeinclude").write_text(".env\n")
    (hive.repo / ".env").write_text("KEY=hunter2\n")
    ada = hive.spawn("ada", agent="shell", host="far")
    assert (ada["host"], ada["branch"]) == ("far", "hive/ada")
    assert "hosts.copy_included" in ada["warnings"][0]

    hive.call(
        "agent", "dispatch", agent_id="ada", prompt='(setsid sleep 600 &); echo "$LOGIN_ON $SHARED $(cat R*)"'
    )
    hive.wait_screen("ada", "far with-far # shop")
    assert not [each for each in far.processes() if "MY_SECRET" in environment_of(each)]
    assert not [file for file in far.disk.rglob("*") if file.is_file() and b"hunter2" in file.read_bytes()]
    assert "SHARED=with-far" in far.file(f"{ada['worktree']}/setup-env").read_text()

    terminal = Terminal(hive)
    try:
        terminal.run("hive attach ada; echo back-$?")
        terminal.sees("Ctrl+Q back", "far with-far")
        terminal.run("hive shout progress Grüße")
        assert until(lambda: hive.call("hivemind", "messages")["messages"])[0]["message"] == "Grüße"
        terminal.press("C-q")
        terminal.sees("back-0")
    finally:
        terminal.close()

    (stray,) = [each for each in far.processes() if each.name() == "sleep"]
    hive.call("agent", "kill", agent_id="ada")
    assert has_ended(stray)
    hive.call("agent", "resume", agent_id="ada")
    hive.call("agent", "dispatch", agent_id="ada", prompt="exit 7")
    assert hive.wait_state("ada", "exited")["exit_code"] == 7

    hive.configure(hosts={"copy_included": True})
    assert far.file(hive.spawn("bob", host="far")["worktree"]).joinpath(".env").read_text() == "KEY=hunter2\n"


def environment_of(process):
    try:
        return process.environ()
    except psutil.Error:
        return {}


def through_socket_of(machine, token):
    (data,) = machine.disk.glob(".local/share/hive-host/*")
    return Client(Line(Place(data, Path(f"/tmp/hive-{os.getuid()}-{data.name}")), token))


def test_a_hosts_socket_takes_only_its_own_lings_and_no_tool_takes_a_local_path_for_theirs(hive, machines):
    far = machines.add("far")
    machines.add("other")
    (far.disk / "notes").mkdir()
    (hive.repo / "plan.md").write_text("## A card\n")
    far.script("hive-scripted", "exec cat")
    assert hive.spawn("ada", host="far", cwd="~/notes", tools=["*"])["cwd"] == str(far.home / "notes")
    hive.spawn("bob", host="other", cwd="~")
    hive.spawn("near")
    human = hive.home.token_file("human").read_text()
    for token in (human, hive.token("bob"), hive.token("near")):
        with pytest.raises(HiveError, match="does not know this token"):
            through_socket_of(far, token).call("agent", "status")

    ada, here = through_socket_of(far, hive.token("ada")), str(hive.repo)
    child = {"name": "kid", "agent": "scripted"}
    for tool, command, params in (
        ("kanban", "list", {"directory": here}),
        ("kanban", "import", {"path": f"{here}/plan.md"}),
        ("kanban", "run", {"agent": "scripted"}),
        ("memory", "seed_list", {"directory": "."}),
        ("agent", "spawn", {**child, "cwd": here}),
        ("agent", "spawn", {**child, "host": "local"}),
        ("agent", "spawn", {**child, "worktree": True}),
    ):
        with pytest.raises(HiveError, match=r"on far|hub's machine"):
            ada.call(tool, command, params)
    kid = ada.call("agent", "spawn", child)
    assert (kid["host"], kid["cwd"]) == ("far", str(far.home / "notes"))
    ada.close()
    with pytest.raises(HiveError, match="ollama agent cannot run on far"):
        hive.spawn("olly", host="far", agent="ollama")
    with pytest.raises(HiveError, match="far has no directory"):
        hive.spawn("lost", host="far", cwd=here)


async def test_the_spawn_dialog_offers_the_host(hive, machines, console):
    machines.add("far")
    async with console() as ui:
        await ui.press("n")
        await ui.sees("Host", "far")
        ui.app.screen.query_one("#host").focus()
        await ui.press("right", "enter")
        await ui.until(lambda: hive.call("agent", "status")["agents"])
    assert hive.wait_state("ling-1", "idle")["host"] == "far"


def test_claude_code_asks_is_allowed_a_command_and_has_its_usage_counted(user, machines, model):
    from tests.rig.claude import Claude

    far = machines.start("far")
    claude = Claude(far.disk, far.bin, model)
    (far.disk / "work").mkdir()
    user.call("agent", "host_add", name="far", target="far")
    model.on(
        "pick one",
        Call("hivemind", {"command": "ask", "question": "Which database?"}),
        Call("Bash", {"command": "touch allowed"}),
        Call("hivemind", {"command": "shout", "event_type": "completed", "message": "Chosen"}),
    )
    (data,) = far.disk.glob(".local/share/hive-host/*")
    mirror = f"{data.relative_to(far.disk)}/repositories/{user.client.hello()['project']['id']}.git"
    claude.trust(far.home / mirror)
    ada = user.spawn("ada", host="far", agent="claude", task="pick one", permission_mode="manual")
    for decision in ("SQLite", "allow"):
        (ask,) = until(user.asks, 40, lambda: user.screen("ada"))
        user.call("hivemind", "respond", ask_id=ask["ask_id"], decision=decision)
    assert json.loads(model.heard("pick one", results=3).results[0])["decision"] == "SQLite"
    assert [file["path"] for file in user.call("agent", "diff", agent_id="ada")["files"]] == ["allowed"]
    assert far.file(f"{ada['worktree']}/allowed").exists()
    user.wait_state("ada", "idle")
    assert until(lambda: user.ling("ada")["tokens"]) > 0
