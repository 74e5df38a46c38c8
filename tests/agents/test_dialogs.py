"""What the real programs ask, beyond the story that they all share."""

import pytest

from tests.rig.codex import trust_hooks
from tests.rig.dialogs import choose
from tests.rig.model import Call
from tests.rig.waiting import until

pytestmark = pytest.mark.full


def press(user, *keys):
    user.tmux("send-keys", "-t", f"={user.ling('ada')['agent_id']}:", *keys)


def wait_dialog(user, words):
    until(lambda: words in (user.ling("ada")["reason"] or ""), 60, lambda: user.screen("ada"))


def test_codex_waits_at_its_trust_dialog_then_asks_about_a_patch(hive, model, codex):
    codex.trust()
    patch = "*** Begin Patch\n*** Add File: new.txt\n+hello\n*** End Patch"
    model.on("Add it", Call("exec", f"text(await tools.apply_patch({patch!r}))"))
    task_id = hive.spawn("ada", agent="codex", permission_mode="read-only", task="Add it")["task_id"]
    wait_dialog(hive, "a trust dialog")
    assert hive.call("agent", "collect", task_id=task_id, timeout_ms=0)["delivery"] == "waiting"
    choose(hive, "ada", "› 1. Trust and continue", "1", "Enter")
    trust_hooks(hive, "ada")

    (ask,) = hive.wait_asks()
    assert ask["detail"] == patch
    hive.call("hivemind", "dismiss", ask_id=ask["ask_id"])
    wait_dialog(hive, "a permission dialog")
    assert not (hive.repo / "new.txt").exists()
    choose(hive, "ada", "› 1. Yes", "1")
    model.heard("Add it", results=1)
    assert (hive.repo / "new.txt").read_text() == "hello\n"


def test_opencodes_question_is_answered_in_the_queue_and_a_permission_in_the_pane(hive, model, opencode):
    options = [{"label": label, "description": ""} for label in ("red", "teal")]
    question = {"question": "Which colour?", "header": "Colour", "options": options}
    run = Call("bash", {"command": "touch painted", "description": "Paint"})
    model.on("Paint", Call("question", {"questions": [question]}), run)
    hive.spawn("ada", agent="opencode", task="Paint")

    (ask,) = hive.wait_asks(timeout=90)
    assert (ask["question"], ask["options"]) == ("Which colour?", ["red", "teal"])
    hive.call("hivemind", "respond", ask_id=ask["ask_id"], decision="teal")
    assert "teal" in model.heard("Paint", results=1).results[0]
    hive.wait_asks()
    hive.wait_screen("ada", "Permission required")
    press(hive, "Enter")
    hive.wait_state("ada", "idle")
    assert (hive.repo / "painted").exists()


def test_gemini_waits_at_its_trust_dialog(hive, model, gemini):
    gemini.trust()
    task_id = hive.spawn("ada", agent="gemini", task="Begin")["task_id"]
    wait_dialog(hive, "a trust dialog")
    assert hive.call("agent", "collect", task_id=task_id, timeout_ms=0)["delivery"] == "waiting"
    choose(hive, "ada", "● 1. Trust folder", "1")
    model.heard("Begin", explain=lambda: hive.screen("ada"))
    assert str(hive.repo) in gemini.config.with_name("trustedFolders.json").read_text()
