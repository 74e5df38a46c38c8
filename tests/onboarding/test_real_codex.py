"""The user's own Codex, set up by `hive init` alone."""

import json
import subprocess

import pytest

from tests.rig.codex import Codex
from tests.rig.model import Call, Say
from tests.rig.packs import Team, skill

pytestmark = pytest.mark.full


@pytest.mark.parametrize("where", [(), ("--workspace", ".")], ids=["user", "workspace"])
def test_it_lists_a_synced_skill_and_reaches_hive(hive, model, where):
    codex = Codex(hive.root / "home", hive.bin, model)
    codex.trust(hive.repo)
    context = "Prices are in pence.\n".ljust(9_985, "-") + "\nEnd of policy."
    files = skill("audit-prices", "Audits the shop's price list") | {"context/policy.md": context}
    hive.run("init", "--pack", Team(hive.root / "team", files).folder, *where, "--apply")
    model.on("who is working", Say("Ada is."))
    print(subprocess.run([codex.program,"exec","--help"],capture_output=True,text=True).stdout)
    print(subprocess.run([codex.program,"mcp","get","hive"],cwd=hive.repo,capture_output=True,text=True))
    done = subprocess.run([codex.program, "exec", "who is working"], cwd=hive.repo, input="", capture_output=True, text=True, timeout=120)
    print(done)
    sent = json.dumps(model.heard("who is working").body)
    print("audit-prices" in sent, "in pence" in sent, "hivemind" in sent, model.requests[-1].tools)
    assert 0
