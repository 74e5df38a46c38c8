import pytest

from hive_tui.swarm.claimed_paths import PathIndex
from tests.rig.model import Call, Hold, Say
from tests.rig.work import Worker


def dispatch(hive, name, prompt, *files):
    return hive.call("agent", "dispatch", agent_id=name, prompt=prompt, files=files)


def finish(hive, name):
    hive.as_ling(name).call("hivemind", "shout", {"event_type": "completed", "message": "done"})


def holders(hive):
    return [(claim["file"], claim["name"]) for claim in hive.call("agent", "claims")["claims"]]


@pytest.mark.parametrize(
    ("one", "other", "touch"),
    [
        ("/r/a.py", "/r/a.py", True),
        ("/r/a.py", "/r/a.pyc", False),
        ("/r/src", "/r/src/deep/a.py", True),
        ("/r/src", "/r/src2/a.py", False),
        ("/r/src/*.py", "/r/src/a.py", True),
        ("/r/src/*.py", "/r/src/a.js", False),
        ("/r/src/**/*.py", "/r/src/a.py", True),
        ("/r/src/*.py", "/r/src", True),
        ("/r/src/*.py", "/r/docs/*.py", False),
        ("/r/mod?", "/r/mod1/a.py", True),
        ("/r/[id]/*.tsx", "/r/[id]/page.tsx", True),
        ("/r/[id].tsx", "/r/i.tsx", False),
    ],
)
def test_files_folders_and_patterns_overlap_either_way_round(one, other, touch):
    assert any(PathIndex([(one, True)]).touching(other)) == touch
    assert any(PathIndex([(other, True)]).touching(one)) == touch


def test_a_task_waits_for_held_files_and_is_sent_when_they_are_freed(hive):
    (hive.repo / "alias").symlink_to("src")
    for name in ("ada", "bo", "cy"):
        hive.spawn(name)
    first = dispatch(hive, "ada", "first task", "src/cart.py")
    second = dispatch(hive, "bo", "second task", "till.py", "./alias/../src//cart.py")
    third = dispatch(hive, "cy", "third task", str(hive.repo / "alias"))

    claim = {
        "file": "src/cart.py",
        "agent_id": hive.ling("ada")["agent_id"],
        "name": "ada",
        "task_id": first["task_id"],
    }
    assert (first["conflicts"], second["status"], second["conflicts"], third["conflicts"]) == (
        [],
        "queued",
        [claim],
        [claim],
    )
    assert [each["name"] for each in hive.call("agent", "claims")["waiting"]] == ["bo", "cy"]
    assert holders(hive) == [("src/cart.py", "ada")]

    hive.wait_screen("ada", "first task")
    assert "second task" not in hive.screen("bo")
    finish(hive, "ada")
    hive.wait_screen("bo", "second task")
    assert {name for _, name in holders(hive)} == {"bo"}
    hive.call("agent", "kill", agent_id="bo")
    hive.wait_screen("cy", "third task")
    finish(hive, "cy")
    assert holders(hive) == []


def test_a_cancelled_task_gives_its_files_up_and_worktrees_never_clash(hive):
    for name in ("ada", "bo"):
        hive.spawn(name)
    Worker(hive, "cy")
    dispatch(hive, "ada", "first task", "a.py")
    waiting = dispatch(hive, "bo", "second task", "a.py")
    assert dispatch(hive, "cy", "third task", "a.py")["conflicts"] == []
    hive.call("agent", "cancel", task_id=waiting["task_id"])
    hive.call("agent", "kill", agent_id="ada")
    assert holders(hive) == [("a.py", "cy")]


@pytest.mark.full
def test_claude_code_is_refused_an_edit_to_a_file_that_another_ling_holds(hive, claude, model):
    held, free = hive.repo / "held.py", hive.repo / "free.py"
    model.on(
        "write both",
        Call("Write", {"file_path": str(held), "content": "early"}),
        Call("Write", {"file_path": str(free), "content": "early"}),
        hold := Hold(),
        Call("Write", {"file_path": str(held), "content": "late"}),
        Say("Written."),
    )
    hive.spawn("ada")
    dispatch(hive, "ada", "hold it", "held.py")
    task = hive.spawn("bo", agent="claude", permission_mode="acceptEdits", task="write both")["task_id"]

    assert "held by the ling ada" in model.heard("write both", results=2).results[0]
    assert (held.exists(), free.read_text()) == (False, "early")
    finish(hive, "ada")
    hold.release()
    hive.call("agent", "collect", task_id=task, timeout_ms=60_000)
    assert held.read_text() == "late"
