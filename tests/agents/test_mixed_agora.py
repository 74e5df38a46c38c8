import pytest

from tests.rig.codex import trust_hooks
from tests.rig.model import Call, Hold
from tests.rig.waiting import until

pytestmark = [pytest.mark.full, pytest.mark.usefixtures("claude", "codex")]


def test_a_claude_ling_and_a_codex_ling_reach_consensus(hive, model):
    hive.spawn("ada", agent="claude")
    hive.spawn("bo", agent="codex")
    trust_hooks(hive, "bo")
    for name in ("ada", "bo"):
        hive.wait_state(name, "idle")
    counter = Call("agora", {"command": "dispatch", "signal": "counter", "message": "Use SQLite"})
    approve = Call("agora", {"command": "dispatch", "signal": "approve"})
    opening = {"command": "dialogue", "participants": ["bo"], "topic": "Which store?", "message": "Use files"}
    model.on("Settle the store", Call("agora", opening), ada_waits := Hold())
    model.on("counter: Use SQLite", approve)
    model.on("Use files", bo_thinks := Hold(), counter, approve)

    hive.call("agent", "dispatch", agent_id="ada", prompt="Settle the store with bo")
    bo_thinks.wait_until_reached()
    ada_waits.release()
    hive.wait_state("ada", "idle")
    (dialogue,) = hive.call("agora", "list")["dialogues"]
    # The script could not know the id beforehand.
    for call in (counter, approve):
        call.arguments["dialogue_id"] = dialogue["dialogue_id"]
    bo_thinks.release()

    def history():
        return hive.call("agora", "history", dialogue_id=dialogue["dialogue_id"])

    until(lambda: history()["status"] == "consensus", 90, history)
    said = [(turn["name"], turn["signal"]) for turn in history()["turns"]]
    assert said[:2] == [("ada", "propose"), ("bo", "counter")]
    assert sorted(said[2:]) == [("ada", "approve"), ("bo", "approve")]
    assert history()["outcome"] == "Use SQLite"
