"""Nothing is lost while a link or the hub is down."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from hive_tui.link.errors import HiveError
from tests.rig.puppet import shout, steps
from tests.rig.waiting import until

pytestmark = pytest.mark.full


def feed(user):
    return [each["message"] for each in user.call("hivemind", "messages")["messages"]]


def test_an_ask_survives_a_cut_link_and_a_killed_hub(user, machines):
    far = machines.add("far")
    far.script("asker", 'hive shout completed "heard $(hive ask Which?)"; exec cat')
    user.spawn("ada", "asker", host="far", cwd="~")
    (ask,) = user.wait_asks()

    far.link.cut()
    assert user.wait_state("ada", "blocked")["reason"] == "the link to far is down"
    far.link.mend()
    user.wait_state("ada", "asking")
    user.kill_hub()
    assert [each["ask_id"] for each in user.asks()] == [ask["ask_id"]]
    assert machines.hosts()["far"]["up"]

    far.link.cut()
    user.wait_state("ada", "blocked")
    user.call("hivemind", "respond", ask_id=ask["ask_id"], decision="This one")
    user.kill_hub()
    far.link.mend()
    assert until(lambda: feed(user), 60) == ["heard This one"]
    assert user.asks() == []
    assert "Traceback" not in user.hub_log()


def test_a_silent_link_holds_up_no_other_host_and_the_waiting_call_comes_back(hive, machines):
    far, _ = machines.add("far"), machines.add("well")
    far.script("asker", 'hive shout completed "heard $(hive ask Which?)"; exec cat')
    ada = hive.spawn("ada", "asker", host="far", cwd="~")
    (ask,) = hive.wait_asks()

    far.link.cut(silently=True)
    hive.call("hivemind", "respond", ask_id=ask["ask_id"], decision="That one")
    bob = hive.spawn("bob", "sh", "-c", "echo alive; exec cat", host="well")
    hive.wait_screen("bob", "alive")

    def live():
        panes = hive.call("agent", "peek", agent_ids=[ada["agent_id"], bob["agent_id"]])["panes"]
        return [pane["live"] for pane in panes]

    # A look at several panes passes over any host that is slow just then, the sound one too.
    until(lambda: live() == [False, True], explain=live)
    hive.wait_state("ada", "blocked")
    assert hive.spawn("cy", host="any", cwd="~")["host"] == "well"

    far.link.mend()
    assert until(lambda: feed(hive), 60) == ["heard That one"]


def test_turns_prompts_and_a_kill_from_while_the_link_was_down_all_arrive_once(hive, machines):
    far = machines.add("far")
    far.install_puppet(far.home)
    first = steps(
        ["permit", "make"], shout("progress", "allowed"), ["hold", far.home / "go"], ["say", "Far done"]
    )
    ada = hive.spawn("ada", agent="scripted", host="far", cwd="~", task=first)
    hive.spawn("doomed", host="far", cwd="~")
    hive.call("hivemind", "respond", ask_id=hive.wait_asks()[0]["ask_id"], decision="allow")
    # Not until the feed has the shout: with its reply still on the way, the cut would leave ada waiting for it.
    diary = far.disk / ada["agent_id"]
    until(lambda: diary.read_text().count('["result"') == 2, 60, diary.read_text)

    far.link.cut()
    hive.wait_state("ada", "blocked")
    (far.disk / "go").touch()
    until(lambda: any("Far done" in file.read_text() for file in far.place.spool.glob("[0-9]*")))
    hive.call("agent", "dispatch", agent_id="ada", prompt=steps(shout("completed", "second")))
    with pytest.raises(HiveError, match="killed when it is back"):
        hive.call("agent", "kill", agent_id="doomed")

    far.link.mend()
    until(lambda: "second" in feed(hive), 60)
    hive.wait_state("ada", "idle")
    assert sorted(feed(hive)) == ["allowed", "second"]
    assert "Far done" in str(hive.call("agent", "collect", task_id=ada["task_id"]))
    assert diary.read_text().count('["prompt"') == 2
    assert hive.wait_state("doomed", "exited")["reason"] == "killed"


def test_a_spawn_that_the_link_cuts_short_is_finished_and_a_reboot_loses_no_work(hive, machines):
    far = machines.add("far")
    hive.configure(worktrees={"setup": "touch ~/began; until [ -e ~/go ]; do sleep 0.05; done"})
    with ThreadPoolExecutor() as pool:
        spawning = pool.submit(hive.spawn, "ada", agent="shell", host="far", task="echo once >> work.txt")
        until((far.disk / "began").exists)
        far.link.cut()
        with pytest.raises(HiveError, match="ada starts when it is back"):
            spawning.result()
    (far.disk / "go").touch()
    far.link.mend()
    work = far.file(hive.wait_state("ada", "idle")["worktree"]) / "work.txt"
    until(lambda: work.exists() and work.read_text())
    # Until the hub has heard of the paste, only the pane knows of it, and a reboot ends the pane.
    until(lambda: hive.call("agent", "tasks")["tasks"][0]["delivery"] == "sent")

    far.reboot()
    hive.wait_state("ada", "lost")
    hive.call("agent", "resume", agent_id="ada")
    hive.call("agent", "dispatch", agent_id="ada", prompt="hive shout completed back")
    assert until(lambda: feed(hive)) == ["back"]
    hive.call("agent", "merge", agent_id="ada")
    assert (hive.repo / "work.txt").read_text() == "once\n"
    assert hive.git("log", "-1", "--format=%an", "--", "work.txt") == "Test"
