"""Work that is done on other hosts comes back by git."""

import pytest

from hive_tui.link.errors import HiveError
from tests.rig.waiting import until

pytestmark = pytest.mark.full

PLAN = "## Left\n## Right\n## Third\n## Join\nDepends on: Left, Right, Third\n"
# Its file says where it ran, and lists the files that it started from.
WORKER = "read -r card; seen=$(ls); echo $LOGIN_ON $seen > $HIVE_CARD; hive shout completed Done; exec cat"


def test_a_board_run_spreads_over_two_hosts_waits_for_slots_and_merges_here(hive, machines):
    for name in ("east", "west"):
        machines.add(name, slots=1).script("worker", WORKER)
    (hive.repo / "plan.md").write_text(PLAN)
    ids = [card["id"] for card in hive.call("kanban", "import", path="plan.md")["cards"]]
    hive.call("kanban", "run", host="any", argv=["worker"], max_slots=3)

    def in_review():
        return hive.call("kanban", "list", status="inreview")["cards"]

    until(lambda: len(in_review()) == 2, 60, lambda: hive.call("agent", "status"))
    assert sorted(ling["host"] for ling in hive.call("agent", "status")["agents"]) == ["east", "west"]
    assert hive.call("kanban", "status")["run"]["state"] == "running"
    for _ in ids:
        hive.call("agent", "merge", agent_id=until(in_review, 60)[0]["assignee"])

    done = [(hive.repo / card).read_text().split() for card in ids]
    assert {words[0] for words in done} == {"east", "west"}
    assert set(ids[:3]) < set(done[3])
    until(lambda: not hive.call("agent", "status")["agents"], 60)
    until(lambda: hive.call("kanban", "status")["run"]["state"] == "finished")
    assert hive.git("for-each-ref", "--format=%(refname)") == "refs/heads/main"


def test_a_conflict_sends_the_target_over_and_removal_keeps_the_work_here(hive, machines):
    far = machines.add("far")
    worktree = far.file(hive.spawn("ada", agent="shell", host="far")["worktree"])
    (worktree / "README.md").write_text("theirs\n")
    (hive.repo / "README.md").write_text("ours\n")
    hive.git("commit", "-qam", "Ours")

    diff = hive.call("agent", "diff", agent_id="ada")
    assert (diff["conflicts"], diff["uncommitted"]) == (["README.md"], True)
    with pytest.raises(HiveError, match="conflicts with main"):
        hive.call("agent", "merge", agent_id="ada")
    hive.call("agent", "dispatch", agent_id="ada", prompt="git show main:README.md | cat")
    hive.wait_screen("ada", "ours")

    (worktree / "more.txt").write_text("more\n")
    completed = hive.spawn("bob", "hive", "call", "session", "complete", '{"commit_msg": "None"}', host="far")
    hive.wait_state(completed["name"], "exited")
    assert hive.ling("bob")["exit_code"] == 0, hive.screen("bob")

    hive.call("agent", "kill", agent_id="ada")
    with pytest.raises(HiveError, match=r"uncommitted changes in README\.md, more\.txt"):
        hive.call("agent", "remove", agent_id="ada")
    hive.call("agent", "remove", agent_id="ada", force=True)
    assert not worktree.exists()
    assert hive.git("show", f"refs/hive/removed/{worktree.name}:README.md") == "theirs"

    stasher = hive.spawn("cy", "sh", "-c", "echo more >> README.md; git stash -q", host="far")
    assert hive.wait_state(stasher["name"], "exited")["exit_code"] == 0
    (warning,) = hive.call("agent", "host_remove", name="far", force=True)["warnings"]
    assert "still holds a stash" in warning
    (repository,) = far.place.data.glob("repositories/*")
    assert hive.git("show", "refs/stash:README.md", cwd=repository) == "ours\nmore"


def test_a_runs_finished_ling_is_cleared_away_once_its_link_is_back(hive, machines):
    far = machines.add("far")
    far.script("worker", "read -r card; touch work; hive shout completed Done")
    card = hive.call("kanban", "create", title="Only")["id"]
    hive.call("kanban", "run", host="far", argv=["worker"])
    ling = until(lambda: hive.call("kanban", "list", status="inreview")["cards"], 60)[0]["assignee"]
    worktree = far.file(hive.wait_state(ling, "exited")["worktree"])
    (worktree / "work").unlink()

    far.link.cut()
    until(lambda: not machines.hosts()["far"]["up"])
    hive.call("kanban", "update", id=card, status="done")
    until(lambda: hive.call("kanban", "status")["run"]["state"] == "finished")
    far.link.mend()
    until(lambda: not hive.call("agent", "status")["agents"], 60)
    assert not worktree.exists()
