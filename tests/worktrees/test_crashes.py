"""The hub, and git too, are killed in the middle of their work."""

import concurrent.futures

import psutil
import pytest

from hive_tui.link.errors import HiveError
from tests.rig.user import has_ended
from tests.rig.waiting import until
from tests.rig.work import Worker, commit, events, hook, write

pytestmark = pytest.mark.full


class Trap:
    """A line of shell that stops its program, the first time only, until the test lets it go."""

    def __init__(self, user):
        self._reached, self._released = user.root / "reached", user.root / "released"
        self.line = (
            f"if ! test -e {self._reached}; then echo $PPID > {self._reached}; "
            f"for _ in $(seq 1200); do test -e {self._released} || sleep 0.1; done; fi"
        )

    def parent(self):
        return psutil.Process(int(until(lambda: self._reached.exists() and self._reached.read_text(), 90)))

    def release(self):
        self._released.touch()


@pytest.fixture
def trap(user):
    trap = Trap(user)
    yield trap
    trap.release()


@pytest.fixture
def pool():
    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        yield pool


def merge_slowly(user, trap, pool):
    """git stops when it has written a.py, but not yet z.slow."""
    commit(user, ".gitattributes", "*.slow filter=slow\n")
    commit(user, "a.py", "old\n")
    ada = Worker(user)
    for name in ("a.py", "b.py", "z.slow"):
        ada.write(name, "new\n")
    user.git("config", "filter.slow.smudge", f"{trap.line}; cat")
    merging = pool.submit(user.connect().call, "agent", "merge", {"agent_id": "ada"})
    git = trap.parent()
    assert (user.repo / "a.py").read_text() == "new\n"
    return ada, merging, git


def assert_merged_once(user):
    assert [(user.repo / name).read_text() for name in ("a.py", "b.py", "z.slow")] == ["new\n"] * 3
    assert user.git("status", "--porcelain") == ""
    assert user.git("rev-list", "--merges", "--count", "main") == "1"
    assert [event["commit"] for event in events(user, "ling.merged")] == [user.git("rev-parse", "main")]


def test_a_merge_whose_hub_is_killed_happens_once_and_is_reported(user, trap, pool):
    _, merging, _ = merge_slowly(user, trap, pool)
    user.kill_hub()
    trap.release()
    assert merging.result()["status"] == "merged"
    assert_merged_once(user)


def test_a_merge_whose_git_is_killed_can_be_done_again(user, trap, pool):
    ada, merging, git = merge_slowly(user, trap, pool)
    git.kill()
    trap.release()
    assert isinstance(merging.exception(), HiveError)
    user.kill_hub()
    until(lambda: user.ling("ada")["attention"] == "a merge was cut short; merge again")
    (user.repo / ".git/index.lock").unlink()
    write(user.repo, "b.py", "the user has been here since\n")
    with pytest.raises(HiveError, match=r"your own b\.py"):
        ada.do("merge")
    (user.repo / "b.py").unlink()
    ada.do("merge")
    assert_merged_once(user)


@pytest.mark.parametrize("stage", ["checkout", "setup"])
def test_a_spawn_whose_hub_is_killed_makes_one_worktree(user, trap, pool, stage):
    user.configure(worktrees={"setup": f"{trap.line if stage == 'setup' else ':'}; touch ready"})
    hook(user, "post-checkout", trap.line if stage == "checkout" else ":")
    spawning = pool.submit(Worker, user)
    trap.parent()
    user.kill_hub()
    ada = spawning.result()
    assert (ada.path / "ready").exists()
    assert user.git("branch", "--format=%(refname:short)").split() == ["hive/ada", "main"]
    assert list(user.home.data.glob("worktrees/*/*")) == [ada.path]
    user.wait_state("ada", "idle")


def test_a_removal_whose_hub_is_killed_is_finished_by_the_next(user, trap, pool):
    ada = Worker(user)
    ada.do("kill")
    hook(user, "reference-transaction", f'test "$1" = committed || exit 0\n{trap.line}')
    client = user.connect()
    pool.submit(client.call, "agent", "remove", {"agent_id": "ada"})
    git = trap.parent()
    client.close()
    user.kill_hub()
    trap.release()
    until(lambda: has_ended(git) and not user.call("agent", "status")["agents"])
    assert user.git("branch", "--format=%(refname:short)") == "main"
    assert not ada.path.exists()
