from pathlib import Path

import pytest

from hive_tui.link.errors import HiveError
from tests.rig.library import write


def complete(hive, name="ada", **params):
    return hive.as_ling(name).call("session", "complete", {"commit_msg": "Add coupons", **params})


def take_card(hive, name, **card):
    card_id = hive.call("kanban", "create", title="Coupons", **card)["id"]
    hive.as_ling(name).call("kanban", "update", {"card_id": card_id, "status": "inprogress"})
    return card_id


def committed(hive, cwd=None):
    return hive.git("show", "--name-only", "--format=", cwd=cwd).splitlines()


def test_in_a_shared_directory_only_the_lings_own_files_are_committed(hive):
    hive.spawn("ada")
    task = hive.call("agent", "dispatch", agent_id="ada", prompt="Add coupons", files=["README.md"])
    hive.wait_screen("ada", "Add coupons")
    card = take_card(hive, "ada", files=["coupons/"])
    (hive.repo / "README.md").unlink()
    for name in ("coupons/new.py", "pages/[id].js", "pages/i.js", "staged.py"):
        write(hive.repo / name, name)
    hive.git("add", "staged.py")

    done = complete(hive, files=["pages/[id].js"])
    assert done["commit"] == hive.git("rev-parse", "HEAD")
    assert committed(hive) == ["README.md", "coupons/new.py", "pages/[id].js"]
    assert hive.git("status", "--porcelain").splitlines() == ["A  staged.py", "?? pages/i.js"]
    assert "staged.py, pages/i.js" in done["note"]
    assert done["cards"] == [{"id": card, "status": "done"}]
    assert hive.call("agent", "collect", task_id=task["task_id"])["status"] == "completed"
    wrap = hive.call("memory", "get", id=done["wrap_id"])["content"]
    assert "'Coupons': done" in wrap
    assert f"{done['commit'][:7]} Add coupons" in wrap


def test_a_file_that_another_ling_holds_is_left_to_it(hive):
    hive.spawn("ada")
    hive.spawn("bob")
    hive.call("agent", "dispatch", agent_id="bob", prompt="Mend his", files=["src/his.py"])
    hive.wait_screen("bob", "Mend his")
    for name in ("src/hers.py", "src/his.py", "src/notes.txt"):
        write(hive.repo / name, name)
    complete(hive, files=["src/*.py"])
    assert committed(hive) == ["src/hers.py"]


def test_in_a_worktree_everything_is_committed_there(hive):
    worktree = Path(hive.spawn("ada", worktree=True)["cwd"])
    write(worktree / "coupons.py", "")
    main = hive.git("rev-parse", "HEAD")
    done = complete(hive)
    assert (committed(hive, worktree), hive.git("rev-parse", "HEAD")) == (["coupons.py"], main)
    assert (
        f"Commits:\n- '{done['commit'][:7]} Add coupons'"
        in hive.call("memory", "get", id=done["wrap_id"])["content"]
    )


def test_a_repeat_changes_nothing_and_leaves_the_next_task_open(hive):
    hive.spawn("ada", task="First")
    second = hive.call("agent", "dispatch", agent_id="ada", prompt="Second")
    hive.wait_screen("ada", "Second")
    write(hive.repo / "a.py", "")
    order = {"files": ["a.py"], "card_ids": [take_card(hive, "ada")]}
    first, again = complete(hive, **order), complete(hive, **order)
    assert again == {**first, "commit": None, "wrap_id": None}
    assert len(hive.call("hivemind", "messages")["messages"]) == 1
    assert hive.call("agent", "collect", task_id=second["task_id"], timeout_ms=0)["status"] == "dispatched"


def test_a_refusal_leaves_the_files_the_cards_and_the_task_as_they_were(hive):
    hive.spawn("ada")
    hive.spawn("bob")
    mine, his = take_card(hive, "ada"), take_card(hive, "bob")
    write(hive.repo / "a.py", "")
    with pytest.raises(HiveError, match="bob has the card"):
        complete(hive, files=["a.py"], card_ids=[mine, his])
    with pytest.raises(HiveError, match="is outside"):
        complete(hive, files=["a.py", "../home/.gitconfig"])
    write(hive.repo / ".git/hooks/pre-commit", "#!/bin/sh\necho lint failed; exit 1").chmod(0o755)
    with pytest.raises(HiveError, match="lint failed"):
        complete(hive, files=["a.py"])
    assert hive.git("status", "--porcelain") == "?? a.py"
    assert hive.call("kanban", "get", card_id=mine)["status"] == "inprogress"
    assert hive.call("hivemind", "messages")["messages"] == []


def test_outside_git_the_rest_still_happens(hive):
    (plain := hive.root / "plain").mkdir()
    done = hive.call("session", "complete", commit_msg="Sorted the photos", directory=str(plain))
    assert (done["commit"], "not in a git checkout" in done["note"]) == (None, True)
    assert "Sorted the photos" in hive.call("memory", "get", id=done["wrap_id"])["content"]
