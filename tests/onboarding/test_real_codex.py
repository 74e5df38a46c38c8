"""The user's own Codex, set up by `hive init` alone."""

import pytest

from tests.rig.codex import HOOKS_DIALOG, Codex
from tests.rig.dialogs import move_pointer
from tests.rig.model import Call, Say
from tests.rig.packs import Team, skill

pytestmark = pytest.mark.full


def test_it_lists_a_synced_skill_gets_the_context_and_reaches_hive(hive, model, terminal):
    Codex(hive.root / "home", hive.bin, model).trust(hive.repo)
    # The context is exactly as long as hive allows, and Codex must not cut it either.
    context = "Prices are in pence.\n".ljust(9_985, "-") + "\nEnd of policy."
    files = skill("audit-prices", "Audits the shop's price list") | {"context/policy.md": context}
    hive.run("init", "--pack", Team(hive.root / "team", files).folder, "--workspace", ".", "--apply")
    hive.spawn("ada")
    script = 'text(await tools.mcp__hive__agent({command: "status"}))'
    model.on("who is working", Call("exec", script), Say("Ada is."))

    terminal.run("codex --no-daemon 'who is working'")
    move_pointer(lambda: terminal.text, terminal.press, HOOKS_DIALOG)
    terminal.press("2", "Enter")
    terminal.sees("Allow the hive MCP server", timeout=120)
    move_pointer(lambda: terminal.text, terminal.press, "› 1. Allow")
    terminal.press("1")

    request = model.heard("who is working", results=1)
    assert "ada" in request.results[0]
    assert "audit-prices/SKILL.md" in request.system
    assert context in request.system
