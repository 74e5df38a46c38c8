import json

import pytest

from hive_tui.link.reporting import report
from hive_tui.swarm import budget
from tests.rig.model import Call, Say
from tests.rig.puppets import Puppets
from tests.rig.waiting import until
from tests.rig.work import write


def tell(hive, name, key, **figures):
    assert report(hive.home, hive.token(name), {"event": "usage", "key": key, **figures}, wait=True) is None


def figures(hive, name):
    ling = hive.ling(name)
    return ling["tokens"], ling["cost_usd"], ling["context_fill"]


def send(hive, prompt):
    return hive.call("agent", "dispatch", agent_id="ada", prompt=prompt)["task_id"]


def collect(hive, task_id, timeout_ms=60_000):
    return hive.call("agent", "collect", task_id=task_id, timeout_ms=timeout_ms)


def test_figures_count_once_stay_blank_when_unknown_and_outlive_their_ling(hive):
    puppets = Puppets(hive)
    for name in ("ada", "bo"):
        puppets.spawn(name)
    assert hive.call("agent", "usage")["total"] == {"tokens": None, "cost_usd": None}

    for key, tokens in (("one", 100), ("one", 100), ("one", 150), ("one", 120), ("one", 150), ("two", 50)):
        tell(hive, "ada", key, tokens=tokens, context_used=50, context_size=200)
    for odd in ("many", -5, 1e300, [1]):
        tell(hive, "bo", "odd", tokens=odd, cost_usd=odd, context_used=odd, context_size=10)
    assert (figures(hive, "ada"), figures(hive, "bo")) == ((200, None, 0.25), (None, None, None))

    tell(hive, "bo", "session", cost_usd=0.3)
    hive.call("agent", "kill", agent_id="bo")
    hive.call("agent", "resume", agent_id="bo")
    for cost in (0, 0.1):  # the new process counts from nothing
        tell(hive, "bo", "session", cost_usd=cost)
    assert figures(hive, "bo") == (None, 0.4, None)
    hive.call("agent", "remove", agent_id="bo", force=True)
    assert hive.call("agent", "usage")["total"] == {"tokens": 200, "cost_usd": 0.4}
    assert "25%" in hive.run("ls").stdout


def test_a_budget_that_runs_out_pauses_prompts_and_asks_the_human(hive, monkeypatch):
    def paused(prompt):
        task = send(hive, prompt)
        until(lambda: "budget of $1.00 is used up" in (collect(hive, task, 0)["note"] or ""))
        return task

    def answer(decision):
        [ask] = hive.wait_asks()
        hive.call("hivemind", "respond", ask_id=ask["ask_id"], decision=decision)

    monkeypatch.setattr(budget, "today", lambda: "today")  # the true one may end during the test
    hive.configure(budget={"daily_usd": 1})
    puppets = Puppets(hive)
    puppets.spawn("ada")
    hive.wait_state("ada", "idle")
    tell(hive, "ada", "session", cost_usd=1.25)
    assert "$1.25" in hive.asks()[0]["question"]
    first = paused("first")
    answer("Stay paused")
    tell(hive, "ada", "session", cost_usd=1.5)
    assert (hive.asks(), puppets.prompts("ada")) == ([], [])

    second = send(hive, "second")
    answer("Allow as much again")
    assert [collect(hive, task)["status"] for task in (first, second)] == ["stopped"] * 2
    tell(hive, "ada", "session", cost_usd=2.4)
    assert not hive.call("agent", "usage")["paused"]
    tell(hive, "ada", "session", cost_usd=2.5)
    third = paused("third")

    monkeypatch.setattr(budget, "today", lambda: "tomorrow")
    assert (collect(hive, third)["status"], hive.asks()) == ("stopped", [])
    tell(hive, "ada", "session", cost_usd=9)
    answer("No limit today")
    tell(hive, "ada", "session", cost_usd=99)
    assert collect(hive, send(hive, "fourth"))["status"] == "stopped"


@pytest.mark.full
def test_claude_codes_usage_is_followed_behind_the_users_own_status_line(hive, claude, model):
    def turn(prompt, tokens):
        """Returns once hive has the cost that Claude Code itself shows."""
        before = figures(hive, "ada")[1] or 0
        collect(hive, send(hive, prompt))
        until(
            lambda: figures(hive, "ada")[0] == tokens and (figures(hive, "ada")[1] or 0) > before,
            explain=lambda: figures(hive, "ada"),
        )

    def shown_cost():
        return json.loads(seen.read_text())["cost"]["total_cost_usd"]

    seen = hive.root / "seen"
    theirs = {
        "type": "command",
        "command": f'cat > {seen}.$$; mv {seen}.$$ {seen}; echo "it\'s mine" # a comment',
    }
    write(claude.home, ".claude/settings.json", json.dumps({"statusLine": theirs}))
    model.on(
        "two replies",
        Call("hivemind", {"command": "status"}, with_next=True),
        Call("notes", {"command": "list"}),
        Say("x"),
    )
    hive.spawn("ada", agent="claude")
    hive.wait_screen("ada", "it's mine")
    assert figures(hive, "ada")[::2] == (None, None)

    turn("two replies", 2100)
    until(
        lambda: figures(hive, "ada")[1:] == (pytest.approx(shown_cost()), 0.001),
        explain=lambda: figures(hive, "ada"),
    )

    hive.call("agent", "kill", agent_id="ada")
    hive.call("agent", "resume", agent_id="ada")
    turn("after a resume", 3150)
    until(
        lambda: figures(hive, "ada")[1] == pytest.approx(shown_cost()), explain=lambda: figures(hive, "ada")
    )

    before, session = figures(hive, "ada")[1], json.loads(seen.read_text())["session_id"]
    hive.call("agent", "type", agent_id="ada", text="/clear")
    until(lambda: session not in seen.read_text())
    # Read only now, since a side request, as for a title, may add to the old session until its very end.
    earlier = figures(hive, "ada")[1]
    assert (shown_cost(), earlier >= before) == (0, True)
    turn("after a clear", 4200)
    until(lambda: figures(hive, "ada")[1] == pytest.approx(earlier + shown_cost()))


@pytest.mark.full
def test_a_subagents_tokens_count_and_cost_needs_no_status_line_of_the_users(hive, claude, model):
    model.on("delegate it", Call("Agent", {"description": "Look", "prompt": "look around"}), Say("Sent."))
    task = hive.spawn("ada", agent="claude", permission_mode="acceptEdits", task="delegate it")["task_id"]
    collect(hive, task)
    model.heard("look around")
    until(
        lambda: figures(hive, "ada")[0] == 1050 * len(model.requests),
        explain=lambda: (figures(hive, "ada"), len(model.requests)),
    )
    until(lambda: figures(hive, "ada")[1])
