"""After a reboot there is no hub and no tmux server."""

import contextlib
import signal

import psutil
import pytest

from tests.rig.model import Call, Say
from tests.rig.puppet import ask, steps
from tests.rig.puppets import Puppets
from tests.rig.user import has_ended
from tests.rig.waiting import until
from tests.rig.work import write


def reboot(user, name, with_hub=True):
    """Everything dies at once, with no chance to tidy up or to record an exit."""
    ling = psutil.Process(user.ling(name)["pid"])
    doomed = [ling.parent(), ling, *ling.children(recursive=True)]
    if with_hub:
        doomed = [psutil.Process(user.hub_pid()), *doomed]
    for number in (signal.SIGSTOP, signal.SIGKILL):
        for process in doomed:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.send_signal(number)
    until(lambda: all(map(has_ended, doomed)))
    assert user.wait_state(name, "lost", "exited")["state"] == "lost"


def send(user, prompt, *files):
    return user.call("agent", "dispatch", agent_id="ada", prompt=prompt, files=files)["task_id"]


def status(user, task_id, timeout_ms=90_000):
    return user.call("agent", "collect", task_id=task_id, timeout_ms=timeout_ms)["status"]


@pytest.mark.full
def test_an_answer_and_a_prompt_given_while_a_ling_is_lost_reach_it_in_order(hive):
    puppets = Puppets(hive)
    cut_short = puppets.spawn("ada", task=steps(ask("Which shop?")))["task_id"]
    [question] = hive.wait_asks()
    send(hive, "queued before", "a.py")
    reboot(hive, "ada", with_hub=False)
    assert (status(hive, cut_short), hive.call("agent", "claims")["claims"]) == ("interrupted", [])
    hive.call("hivemind", "respond", ask_id=question["ask_id"], decision="The bakery")
    send(hive, "queued after")

    [row] = hive.call("agent", "resume", agent_id="all")["agents"]

    assert "cut short" in row["attention"]
    heard = puppets.prompts("ada", 4)[1:]
    assert [words in prompt for words, prompt in zip(("bakery", "before", "after"), heard, strict=True)] == [
        True
    ] * 3


@pytest.mark.full
def test_claude_code_comes_back_in_its_worktree_with_its_conversation_queue_and_asks(user, claude, model):
    model.on(
        "the word is quince", Call("hivemind", {"command": "ask", "question": "Which shop?"}), Say("Fine.")
    )
    row = user.spawn("ada", agent="claude", worktree=True, task="the word is quince")
    [question] = user.wait_asks(timeout=90)
    write(user.root / row["worktree"], "cart.py")
    queued = send(user, "the queued prompt")
    # Claude Code saves its conversation a moment after the fact.
    until(
        lambda: any(
            b"Which shop?" in file.read_bytes() for file in claude.home.glob(".claude/projects/*/*.jsonl")
        )
    )
    reboot(user, "ada")

    assert user.run("resume").stdout == "Resumed ada.\n"

    assert "quince" in model.heard("the queued prompt").prompts[0]
    assert user.asks() == [question]
    user.run("answer", question["ask_id"], "The bakery")
    assert "quince" in model.heard("The bakery").prompts[0]
    assert status(user, queued) == "stopped"
    assert psutil.Process(user.ling("ada")["pid"]).cwd() == row["worktree"]
    assert [file["path"] for file in user.call("agent", "diff", agent_id="ada")["files"]] == ["cart.py"]
