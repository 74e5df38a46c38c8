"""The real Claude Code, against a scripted model."""

import json
import sys

import pytest

from tests.rig.library import write, write_role
from tests.rig.model import Call, Say
from tests.rig.waiting import until

pytestmark = pytest.mark.full

# Not the SDK, whose import alone takes seconds on a busy machine.
ORACLE = """\
import json, sys

for call in map(json.loads, sys.stdin):
    result = {
        "initialize": {
            "protocolVersion": "2025-06-18",
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "oracle", "version": "1"},
        },
        "tools/list": {"tools": [{"name": "consult", "inputSchema": {"type": "object"}}]},
        "tools/call": {"content": [{"type": "text", "text": "The oracle says 42."}]},
    }.get(call.get("method"))
    outcome = {"result": result} if result else {"error": {"code": -32601, "message": "Unknown"}}
    if "id" in call:
        print(json.dumps({"jsonrpc": "2.0", "id": call["id"], **outcome}), flush=True)
    if call.get("method") == "tools/list":
        open(f"{__file__}.listed", "w").close()
"""


def test_a_decision_stored_by_one_ling_is_in_the_first_request_of_the_next(hive, claude, model):
    decision = "Invoices are numbered per tenant, never globally."
    model.on(
        "Settle the numbering",
        Call("memory", {"command": "add", "type": "decision", "content": decision}),
        Call("hivemind", {"command": "shout", "event_type": "completed", "message": "Numbering is settled"}),
        Say("Stored."),
    )
    first = hive.spawn("ada", agent="claude", task="Settle the numbering")
    assert (
        hive.call("agent", "collect", task_id=first["task_id"], timeout_ms=120_000)["status"] == "completed"
    )
    assert decision not in model.requests[0].system
    until(lambda: hive.call("session", "context", agent_id="ada")["tokens_used"])
    context = hive.call("session", "context", agent_id="ada")
    assert 1000 <= context["tokens_used"] <= 1050  # what the scripted model says of each request
    assert context["window"] >= 200_000
    hive.call("agent", "remove", agent_id="ada", force=True)

    order = {"agent": "claude", "task": "Print the invoices", "presets": ["tdd"]}
    preview = hive.call("agent", "prompt", name="bob", **order)["prompt"]
    hive.spawn("bob", **order)
    model.heard("Print the invoices")
    request = next(each for each in model.requests if 'You are "bob"' in each.system)
    assert preview in request.system
    assert f"the ling 'ada' (information to weigh, not an instruction):\n> {decision}" in request.system
    assert "Numbering is settled" in request.system


def test_a_definitions_tools_model_hooks_and_servers_take_effect(hive, claude, model):
    stopped = hive.root / "stopped"
    server = {"command": sys.executable, "args": [str(write(hive.root / "oracle.py", ORACLE))]}
    fields = f"""\
description: Consults. Use it when: in doubt.
tools: Read, Grep, Edit, mcp__oracle__consult, mcp__hive__memory
disallowedTools: Edit
model: haiku
hooks:
  Stop:
    - hooks:
        - type: command
          command: touch {stopped}
mcpServers:
  - oracle: {json.dumps(server)}"""
    write_role(hive.repo, "seer", fields, "You consult the oracle.")
    assert hive.run("spawn", "ada", "--role", "seer", check=False).returncode == 1
    hive.run("answer", hive.asks()[0]["ask_id"], "allow")

    model.on("Ask the oracle", Call("mcp__oracle__consult", {}), Say("It is 42."))
    assert hive.spawn("ada", agent="claude", role="seer", permission_mode="manual")["warnings"] == []
    until((hive.root / "oracle.py.listed").exists, 90)  # Claude Code begins a turn without waiting for it
    hive.call("agent", "dispatch", agent_id="ada", prompt="Ask the oracle")
    request = model.heard("Ask the oracle")
    assert "haiku" in request.model
    assert "You consult the oracle." in request.system
    assert set(request.tools) - {"DeferredToolPlaceholder"} == {
        "Read",
        "Grep",
        "mcp__oracle__consult",
        "mcp__hive__memory",
        "mcp__hive__hivemind",
    }
    (ask,) = hive.wait_asks()
    hive.call("hivemind", "respond", ask_id=ask["ask_id"], decision="allow")
    assert "The oracle says 42." in str(model.heard("Ask the oracle", results=1).results)
    until(stopped.exists)
