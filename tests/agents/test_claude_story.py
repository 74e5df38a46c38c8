"""The real Claude Code, run by hive, with the human answering from the queue."""

import contextlib
import json
import re
import sqlite3

import pytest

from tests.rig.dialogs import choose
from tests.rig.model import Call, Hold, Say
from tests.rig.waiting import until

pytestmark = [pytest.mark.full, pytest.mark.usefixtures("claude")]


def shout(event, message):
    return Call("hivemind", {"command": "shout", "event_type": event, "message": message})


def bash(command):
    return Call("Bash", {"command": command})


def spawn(user, task, mode="manual", **params):
    return user.spawn("ada", agent="claude", task=task, permission_mode=mode, **params)


def answer(user, decision, **params):
    ask = user.wait_asks()[0]
    user.call("hivemind", "respond", ask_id=ask["ask_id"], decision=decision, **params)
    return ask


def test_a_ling_shouts_asks_outlives_the_hub_and_has_one_command_allowed_and_one_denied(user, model):
    ask = Call(
        "hivemind", {"command": "ask", "question": "Which database?", "options": ["SQLite", "Postgres"]}
    )
    model.on("pick a database", shout("started", "Looking"), ask, shout("completed", "Chosen"))
    model.on("set it up", bash("touch allowed"), bash("touch denied"), shout("completed", "Half done"))

    spawn(user, "pick a database", model="haiku")
    assert user.wait_asks()[0]["question"] == "Which database?"
    assert user.ling("ada")["state"] == "asking"
    assert [each["message"] for each in user.call("hivemind", "messages")["messages"]] == ["Looking"]
    user.kill_hub()
    answer(user, "SQLite")

    request = model.heard("pick a database", results=2)
    assert json.loads(request.results[1])["decision"] == "SQLite"
    assert "haiku" in request.model
    assert 'You are "ada"' in request.system

    task = user.call("agent", "dispatch", agent_id="ada", prompt="set it up")
    assert answer(user, "allow")["detail"] == "touch allowed"
    user.wait_asks()
    user.kill_hub()
    assert answer(user, "deny", message="Not that one.")["detail"] == "touch denied"

    done = user.call("agent", "collect", task_id=task["task_id"], timeout_ms=60000)
    assert (done["status"], done["delivery"], done["result"]) == ("completed", "delivered", "Half done")
    assert "Not that one." in model.heard("set it up", results=2).results[1]
    assert user.git("status", "--porcelain") == "?? allowed"
    user.wait_state("ada", "idle")


def test_always_covers_that_command_and_no_other_and_an_edit_shows_as_a_diff(hive, model):
    readme = str(hive.repo / "README.md")
    edit = Call("Edit", {"file_path": readme, "old_string": "# shop", "new_string": "# store"})
    steps = [bash("echo x >> log"), bash("echo x >> log"), bash("echo y >> log")]
    model.on("tidy", *steps, Call("Read", {"file_path": readme}), edit)
    spawn(hive, "tidy")

    assert answer(hive, "always")["detail"] == "echo x >> log"
    assert answer(hive, "deny")["detail"] == "echo y >> log"
    assert answer(hive, "allow")["detail"] == f"--- {readme}\n+++ {readme}\n-# shop\n+# store"

    model.heard("tidy", results=5)
    assert (hive.repo / "log").read_text() == "x\nx\n"
    assert (hive.repo / "README.md").read_text() == "# store\n"
    assert not (hive.repo / ".claude").exists()


def test_its_own_questions_and_its_plan_are_answered_from_the_queue(hive, model):
    def question(text, *labels, several=False):
        options = [{"label": label, "description": f"about {label}"} for label in labels]
        return {"question": text, "header": "Choice", "options": options, "multiSelect": several}

    asked = [
        question("Which one?", "SQLite", "Postgres"),
        question("Checks?", "Lint", "Types", "Fuzz", several=True),
    ]
    model.on("interview me", Call("AskUserQuestion", {"questions": asked}))
    spawn(hive, "interview me", mode="plan")

    assert answer(hive, "DuckDB, please")["options"] == ["SQLite", "Postgres"]
    answer(hive, "1, 3")
    request = model.heard("interview me", results=1)
    assert '"Which one?"="DuckDB, please", "Checks?"="Lint, Fuzz"' in request.results[0]

    plan_file = re.search(r"/\S+/plans/[\w-]+\.md", json.dumps(request.body))[0]
    write_plan = Call("Write", {"file_path": plan_file, "content": "1. Add the table\n"})
    build = Call("Write", {"file_path": str(hive.repo / "table.sql"), "content": "-- table\n"})
    model.on("now plan", write_plan, Call("ExitPlanMode", {}), Call("ExitPlanMode", {}), build)
    hive.call("agent", "dispatch", agent_id="ada", prompt="now plan")

    assert "1. Add the table" in answer(hive, "Think of tests too")["question"]
    answer(hive, "Approve, and accept its edits")
    results = model.heard("now plan", results=4).results
    assert "Think of tests too" in results[1]
    assert "approved" in results[2]
    assert (hive.repo / "table.sql").exists()


def test_a_permission_answered_in_the_pane_leaves_the_queue(hive, model):
    slow = "touch begun; until [ -e go ]; do sleep 0.1; done"
    model.on("build", bash(slow), bash("touch second"), bash("touch third"))
    spawn(hive, "build")

    def hive_has_seen_the_dialog():
        with contextlib.closing(sqlite3.connect(hive.home.store_file)) as store:
            return store.execute("SELECT dialog FROM lings").fetchone()[0]

    def press_at_dialog(command, key):
        until(lambda: [ask["detail"] for ask in hive.asks()] == [command], 60)
        until(hive_has_seen_the_dialog)
        choose(hive, "ada", "❯ 1. Yes", key)

    press_at_dialog(slow, "1")
    until((hive.repo / "begun").exists)
    hive.wait_state("ada", "working")
    (hive.repo / "go").touch()

    until(lambda: [ask["detail"] for ask in hive.asks()] == ["touch second"], 60)
    hive.call("hivemind", "dismiss", ask_id=hive.asks()[0]["ask_id"])
    assert "permission dialog" in hive.wait_state("ada", "blocked")["reason"]
    choose(hive, "ada", "❯ 1. Yes", "1")

    until((hive.repo / "second").exists)
    press_at_dialog("touch third", "Escape")
    hive.wait_state("ada", "idle")
    assert hive.asks() == []
    assert not (hive.repo / "third").exists()


def test_a_task_lasts_while_a_subagent_works_and_the_subagent_may_ask(hive, model):
    helper = {"description": "look", "prompt": "look around", "subagent_type": "general-purpose"}
    model.on("delegate", Call("Agent", helper), Say("Waiting."))
    model.on("look around", hold := Hold(), bash("touch seen"))
    spawn(hive, None)
    task = hive.call("agent", "dispatch", agent_id="ada", prompt="delegate")

    hive.wait_screen("ada", "background agent")
    hold.release()
    assert answer(hive, "allow")["detail"] == "touch seen"

    done = hive.call("agent", "collect", task_id=task["task_id"], timeout_ms=60000)
    assert (done["status"], done["result"]) == ("stopped", "Done.")


def test_a_role_narrows_its_own_tools_and_keeps_hives_however_slowly_they_load(hive, model):
    bridge = hive.home.bin / "hive-bridge"
    bridge.write_text(bridge.read_text().replace("\n", "\nsleep 1\n", 1))
    definition = hive.repo / ".claude/agents/reader.md"
    definition.parent.mkdir(parents=True)
    definition.write_text(
        "---\nname: reader\ndescription: Reads\ntools: Read, Grep\n---\nYou only ever read.\n"
    )
    model.on("have a look", shout("completed", "Looked"))

    spawn(hive, "have a look", role="reader")

    request = model.heard("have a look", results=1)
    assert {"Read", "Grep", "Bash", "Edit", "Write", "Agent"}.intersection(request.tools) == {"Read", "Grep"}
    assert "You only ever read." in request.system
    assert [each["message"] for each in hive.call("hivemind", "messages")["messages"]] == ["Looked"]


def test_a_turn_that_ends_while_the_hub_is_dead_keeps_its_result(user, model):
    model.on("sum up", hold := Hold(), Say("It is forty-two."))
    pane = f"={spawn(user, None)['agent_id']}:"
    task = user.call("agent", "dispatch", agent_id="ada", prompt="sum up")
    hold.wait_until_reached()
    user.kill_hub()

    hold.release()
    until(lambda: "· done" in user.tmux("capture-pane", "-p", "-t", pane), 60)

    done = user.call("agent", "collect", task_id=task["task_id"], timeout_ms=60000)
    assert (done["status"], done["result"]) == ("stopped", "It is forty-two.")
