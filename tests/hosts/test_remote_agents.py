"""The real agent programs on another host, where the hub's files do not exist."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.rig.claude import Claude
from tests.rig.codex import HOOKS_DIALOG, Codex
from tests.rig.dialogs import move_pointer
from tests.rig.gemini import Gemini
from tests.rig.model import Call
from tests.rig.opencode import Opencode
from tests.rig.waiting import until

pytestmark = [pytest.mark.full, pytest.mark.timeout(600)]
ASK = Call("hivemind", {"command": "ask", "question": "Which database?"})
REPORT = Call("hivemind", {"command": "shout", "event_type": "completed", "message": "Chosen"})


def equipped(hive, machines, model, rig):
    far = machines.start("far")
    agent = rig(far.disk, far.bin, model)
    (far.bin / "node").symlink_to(Path(shutil.which("node")).resolve())
    hive.call("agent", "host_add", name="far", target="far")
    return far, agent


def answer(hive, decision):
    (ask,) = until(hive.asks, 90, lambda: hive.screen("ada"))
    hive.call("hivemind", "respond", ask_id=ask["ask_id"], decision=decision)


def test_claude_code_asks_across_a_cut_link_is_allowed_a_command_and_is_merged(hive, machines, model):
    far, claude = equipped(hive, machines, model, Claude)
    model.on("pick one", ASK, Call("Bash", {"command": "touch allowed"}), REPORT)
    mirror = far.place.data / "repositories" / f"{hive.client.hello()['project']['id']}.git"
    claude.trust(far.home / mirror.relative_to(far.disk))
    hive.spawn("ada", host="far", agent="claude", task="pick one", permission_mode="manual")
    until(hive.asks, 90, lambda: hive.screen("ada"))
    far.link.cut()
    hive.wait_state("ada", "blocked")
    answer(hive, "SQLite")
    far.link.mend()
    answer(hive, "allow")
    assert json.loads(model.heard("pick one", results=3).results[0])["decision"] == "SQLite"
    hive.wait_state("ada", "idle")
    assert until(lambda: hive.ling("ada")["tokens"]) > 0
    hive.call("agent", "merge", agent_id="ada")
    assert (hive.repo / "allowed").exists()


@pytest.mark.parametrize("rig", [Codex, Opencode, Gemini])
def test_the_other_agents_get_their_briefing_ask_and_report(hive, machines, model, rig):
    far, agent = equipped(hive, machines, model, rig)
    (far.disk / "work").mkdir()
    agent.trust(far.home / "work")
    model.on("pick one", ASK, REPORT)
    ada = hive.spawn("ada", host="far", cwd="~/work", agent=rig.__name__, task="pick one")
    if rig is Codex:
        until(lambda: "hive's hooks" in (hive.ling("ada")["reason"] or ""), 90, lambda: hive.screen("ada"))
        send_keys = ["tmux", "-S", far.place.tmux_socket, "send-keys", "-t", f"={ada['agent_id']}:"]

        def press(*keys):
            subprocess.run([*send_keys, *keys], check=True)

        move_pointer(lambda: hive.screen("ada"), press, HOOKS_DIALOG)
        press("2", "Enter")
    answer(hive, "SQLite")
    heard = model.heard("pick one", results=1)
    assert "SQLite" in heard.results[0]
    assert "one of several agents" in json.dumps(heard.body)
    assert hive.call("agent", "collect", task_id=ada["task_id"], timeout_ms=60_000)["result"] == "Chosen"
    assert until(lambda: hive.ling("ada")["tokens"]) > 0
