"""An apply that fails or is killed leaves every destination, ledger and the context as they were."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from hive_tui.library.packs import journal, rooted
from hive_tui.link.errors import HiveError
from tests.rig.packs import actions, texts, write

OLD = {"skills/a/SKILL.md": "a1", "skills/b/SKILL.md": "b1", "skills/a/docs": "file", "context/c.md": "c1"}
CHANGES = {
    "skills/a/SKILL.md": "a2",
    "skills/b/SKILL.md": None,
    "skills/a/docs": None,
    "skills/a/docs/new.md": "n",
    "context/c.md": "c2",
}
NEW = {"skills/a/SKILL.md": "a2", "skills/a/docs/new.md": "n"}

# For each number on its input, a fork of this applies, and gets a real SIGKILL at that call of fsync.
KILLER = """
import itertools, os, signal, sys
from pathlib import Path
from hive_tui.library.packs.sync import Selection, sync

for line in sys.stdin:
    if not (pid := os.fork()):
        calls = itertools.count(1)
        os.fsync = lambda _: next(calls) == int(line) and os.kill(os.getpid(), signal.SIGKILL)
        sync(Path(sys.argv[1]), Selection(Path("/"), everything=True), apply=True)
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), flush=True)
"""


@pytest.fixture
def roots(machine):
    """Two synced destinations, one with a local edit, and a pack that has changed since."""
    source = write(machine.folder / "source", OLD)
    machine.add("team", source)
    roots = [machine.destination("api"), machine.destination("web", "codex")]
    machine.sync()
    write(roots[0], {"skills/a/SKILL.md": "my edit"})
    write(source, CHANGES)
    return roots


@pytest.fixture
def killed_at(machine):
    argv = [sys.executable, "-c", KILLER, machine.state]
    with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as killer:

        def apply(moment):
            print(moment, file=killer.stdin, flush=True)
            return int(killer.stdout.readline())

        yield apply


@pytest.mark.full
def test_kill_9_at_any_moment_of_an_apply_is_rolled_back_everywhere(machine, roots, killed_at):
    before, half_done = machine.picture(), 0
    for moment in range(1, 200):
        assert killed_at(moment) == -signal.SIGKILL
        if not journal.interrupted(machine.state) and machine.context() == "c2":
            break  # The journal is gone, so this kill came after the moment of success.
        if journal.interrupted(machine.state):
            half_done += machine.picture() != before
            assert machine.sync(apply=False).rolled_back
            assert machine.picture() == before, moment

    assert half_done > 20
    assert texts(roots[0]) == texts(roots[1]) == NEW
    assert list(texts(machine.state / "backups").values()) == ["my edit"]
    assert not machine.sync().pending


def test_a_git_pack_killed_midway_keeps_what_the_user_wrote_before_the_rollback(machine, killed_at):
    team = machine.team({f"skills/{name}/SKILL.md": "old" for name in "abcd"})
    root = machine.destination("api")
    machine.sync()
    team.publish({f"skills/{name}/SKILL.md": "new" for name in "abcd"})
    assert killed_at(7) == -signal.SIGKILL
    assert [(root / f"skills/{name}/SKILL.md").read_text() for name in "abcd"] == ["new", "new", "old", "old"]
    write(root, {"skills/a/SKILL.md": "typed after the crash"})
    (machine.state / "clones/team/.git/index.lock").touch()

    machine.sync(apply=False)
    assert sorted(texts(root).values()) == ["old", "old", "old", "typed after the crash"]

    assert list(texts(machine.sync().backups).values()) == ["typed after the crash"]
    assert list(texts(root).values()) == ["new"] * 4


def test_an_apply_whose_receipt_cannot_be_written_changes_nothing(machine, roots):
    (machine.state / "receipts").rename(machine.folder / "receipts")
    (machine.state / "receipts").touch()
    before = machine.picture()

    with pytest.raises(HiveError, match="receipts is a file"):
        machine.sync()
    assert machine.picture() == before
    assert machine.context() == "c1"


def test_a_full_disk_at_the_second_destination_restores_the_first(machine, roots):
    write(machine.folder / "source", {"skills/big/SKILL.md": "x" * 200_000})
    write(
        machine.folder / "source",
        {"hive-pack.toml": '[[targets]]\npaths = ["skills/big"]\nagents = ["codex"]'},
    )
    before = machine.picture()
    program = (
        "import resource, sys; from pathlib import Path; from tests.rig.packs import Machine;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)); Machine(Path(sys.argv[1])).sync()"
    )
    project = Path(__file__).parents[2]

    done = subprocess.run(
        [sys.executable, "-B", "-c", program, machine.folder], cwd=project, capture_output=True
    )

    assert b".agents/skills/big/SKILL.md: File too large. Nothing was changed." in done.stderr
    assert machine.picture() == before


def test_a_file_that_appears_between_plan_and_write_is_not_overwritten(machine, roots, monkeypatch):
    commit = journal.commit

    def commit_late(state, steps):
        write(roots[1], {"skills/a/SKILL.md": "just saved"})
        commit(state, steps)

    monkeypatch.setattr(journal, "commit", commit_late)
    with pytest.raises(HiveError, match="changed during the sync"):
        machine.sync()
    assert [(root / "skills/a/SKILL.md").read_text() for root in roots] == ["my edit", "just saved"]


def test_a_write_is_private_until_it_is_whole_and_then_replaces_the_old_file(tmp_path, monkeypatch):
    write(tmp_path, {"a.md": "old"})
    modes, fchmod = [], os.fchmod
    monkeypatch.setattr(
        os, "fchmod", lambda file, mode: (modes.append(os.fstat(file).st_mode), fchmod(file, mode))
    )

    with (tmp_path / "a.md").open() as reader:
        rooted.write(tmp_path, "a.md", rooted.Content(b"new", 0o644))
        assert reader.read() == "old"

    assert modes == [0o100600]
    assert (tmp_path / "a.md").read_text() == "new"


@pytest.mark.full
def test_a_sync_that_is_told_to_stop_rolls_back_before_it_exits(machine, roots):
    program = (
        "import itertools, os, signal; from hive_tui.cli.main import main; calls = itertools.count();"
        "os.fsync = lambda _: next(calls) == 20 and os.kill(os.getpid(), signal.SIGTERM); main()"
    )
    environment = {"HOME": str(machine.folder / "user"), "HIVE_HOME": str(machine.state.parent)}
    before = machine.picture()

    done = subprocess.run([sys.executable, "-c", program, "sync", "--all", "--apply"], env=environment)

    assert (done.returncode, machine.picture()) == (128 + signal.SIGTERM, before)


def test_syncs_at_once_take_turns(machine, roots):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: machine.sync(), range(4)))
    assert sorted(bool(actions(synced)) for synced in results) == [False, False, False, True]
    assert texts(roots[0]) == NEW
