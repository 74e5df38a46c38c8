"""The user's own Claude Code, set up by hive's commands alone."""

import json
import subprocess

import pytest

from tests.rig.claude import Claude
from tests.rig.model import Call, Say
from tests.rig.packs import Team, skill

pytestmark = pytest.mark.full


@pytest.mark.parametrize("where", [("root",), ("workspace", "--workspace", ".")], ids=["user", "workspace"])
def test_it_lists_a_synced_skill_gets_the_context_and_reaches_hive(hive, model, where):
    claude = Claude(hive.root / "home", hive.bin, model)
    claude.trust(hive.repo)
    # The context is exactly as long as hive allows, and Claude must not cut it either.
    context = "Prices are in pence.\n".ljust(9_985, "-") + "\nEnd of policy."
    files = skill("audit-prices", "Audits the shop's price list") | {"context/policy.md": context}
    hive.run("pack", "add", "team", Team(hive.root / "team", files).folder)
    hive.run("pack", "destination", "add", "mine", "--agent", "claude", "--scope", where[0])
    hive.run("sync", "--apply")
    hive.run("mcp", "install", "--client", "claude", *where[1:])
    hive.run("pack", "hook", "install", "--client", "claude")
    hive.spawn("ada")
    # In the user's own sessions Claude loads a server's tools only once it looks for them.
    model.on("who is working", Call("ToolSearch", {"query": "select:mcp__hive__agent"}))
    model.on("Tool loaded", Call("mcp__hive__agent", {"command": "status"}), Say("Ada is."))

    argv = [claude.program, "--print", "--allowedTools", "mcp__hive__agent", "--", "who is working"]
    done = subprocess.run(argv, cwd=hive.repo, input="", capture_output=True, text=True, timeout=180)

    assert done.stdout.strip() == "Ada is.", done.stderr
    request = model.heard("Tool loaded", results=1)
    sent = json.dumps(request.body)
    assert "audit-prices: Audits the shop's price list" in sent
    assert json.dumps(context)[1:-1] in sent
    assert '"name":"ada"' in str(request.results[-1]).replace(" ", "")


def test_an_entry_for_a_folder_inside_a_repository_is_found_there(user, claude):
    (api := user.repo / "api").mkdir()
    user.run("mcp", "install", "--client", "claude", "--workspace", api)
    done = subprocess.run(
        [claude.program, "mcp", "get", "hive"], cwd=api, capture_output=True, text=True, timeout=180
    )
    assert "Connected" in done.stdout, done
