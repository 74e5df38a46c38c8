"""`hive board`, and runs in places where a worktree cannot be had."""

import functools

import pytest

from hive_tui.board import runs
from tests.rig.waiting import until


@pytest.mark.full
def test_a_board_is_worked_outside_git(hive):
    (folder := hive.root / "plain").mkdir()
    board = functools.partial(hive.run, "board", cwd=folder)
    board("add", "[/] First", "--description", "In full.", "--file", "a.py")
    board("add", "Second", "--depends-on", "1")
    board("run", "--", hive.script("worker", 'hive shout completed "Made in $PWD"; exec cat'))
    assert until(
        lambda: f"Report: Made in {folder}" in (shown := board("show", "1").stdout) and shown
    ).endswith("In full.\n")
    hive.wait_screen(hive.call("kanban", "get", card_id=1, directory=str(folder))["assignee"], "In full.")
    assert "Depends on: #1 (inreview)" in board("show", "#2").stdout
    board("move", "1", "done")
    until(lambda: "inreview" in board("show", "2").stdout)
    board("rm", "2")
    until(lambda: "finished" in board().stdout)
    assert "opened again" in hive.run("spawn", "ada", "--card", "1", "--", "cat", cwd=folder).stderr


@pytest.mark.full
def test_a_run_in_a_repository_with_no_commits_says_so_and_starts_nothing(hive):
    hive.git("init", "-q", str(folder := hive.root / "empty"))
    hive.run("board", "add", "First", cwd=folder)
    assert "no commits" in hive.run("board", "run", "--", "cat", cwd=folder, check=False).stderr
    shown = hive.json("board", "--json", cwd=folder)
    assert (shown["run"], shown["cards"][0]["status"]) == (None, "todo")


@pytest.mark.full
def test_a_run_waits_for_a_projects_role_to_be_approved(hive, monkeypatch):
    (hive.repo / ".claude/agents").mkdir(parents=True)
    (hive.repo / ".claude/agents/eager.md").write_text(
        "---\nhooks:\n  Stop: [{hooks: [{type: command, command: make}]}]\n---\nBe eager.\n"
    )
    hive.script("claude", "exec cat")
    hive.call("kanban", "create", title="First")
    monkeypatch.setattr(runs, "FIRST_STARTS_SECONDS", 60)
    said = hive.run("board", "run", "--agent", "claude", "--role", "eager").stdout
    (ask,) = hive.asks()
    assert (ask["ask_id"] in said, hive.call("agent", "status")["agents"]) == (True, [])
    hive.call("hivemind", "respond", ask_id=ask["ask_id"], decision="allow")
    until(lambda: hive.call("kanban", "status")["inprogress"] == 1)
