import concurrent.futures
import socket
from pathlib import Path

import psutil
import pytest

from hive_tui.link.errors import HiveError
from tests.rig.user import has_ended
from tests.rig.waiting import until
from tests.rig.work import Worker, commit, hook, traces, write


def test_a_worktree_is_ready_to_run_and_leaves_the_repository_as_it_was(hive):
    commit(hive, ".gitignore", ".env\nsecrets/\nbig.bin\n")
    commit(hive, "web/app.js")
    (hive.repo / ".worktreeinclude").write_bytes(
        b"\xef\xbb\xbf.env\r\n\r\n# keys\r\nsecrets/\r\nlocal.ini\r\n"
    )
    for name in (".env", "secrets/deep/key", "local.ini", "big.bin"):
        write(hive.repo, name, name)
    (hive.repo / ".env").chmod(0o600)
    hive.configure(
        worktrees={"setup": 'cat .env > "$HIVE_PROJECT_ROOT/../ran"\r\necho $PORT >> ../../../../ran'}
    )
    status = hive.git("status", "--porcelain")

    row = hive.json(
        "spawn", "ada", "--worktree", "--json", "--", "sh", "-c", "pwd; cat", cwd=hive.repo / "web"
    )

    path = next(hive.home.data.glob("worktrees/shop/ada-*"))
    assert (row["branch"], row["worktree"], row["cwd"]) == ("hive/ada", str(path), str(path / "web"))
    assert (path / "secrets/deep/key").read_text() == "secrets/deep/key"
    assert ((path / ".env").stat().st_mode & 0o777, (path / "big.bin").exists()) == (0o600, False)
    assert (hive.root / "ran").read_text().removeprefix(".env").strip().isdigit()
    assert (path / "local.ini").exists()
    assert hive.call("agent", "diff", agent_id="ada")["files"] == []
    assert hive.git("status", "--porcelain") == status


def test_lings_spawned_at_once_get_their_own_branches_and_ports_whatever_their_names(hive):
    names = ["a b", "a~b", "A/B", "..", "-x.lock", "蜂 @{1}"]
    with socket.socket() as busy, concurrent.futures.ThreadPoolExecutor(len(names)) as pool:
        busy.bind(("127.0.0.1", 0))
        hive.configure(worktrees={"first_port": busy.getsockname()[1], "ports": 2})
        show = "echo $HIVE_PORT $HIVE_LAST_PORT $PORT.; cat"
        rows = list(pool.map(lambda name: hive.spawn(name, "sh", "-c", show, worktree=True), names))
        ports = [set(hive.wait_screen(name, ".").strip(".\n").split()) for name in names]
        assert len(set().union(*ports) - {str(busy.getsockname()[1])}) == 2 * len(names)
    assert len({row["branch"].lower() for row in rows}) == len(names)
    for row in rows:
        assert hive.git("branch", "--show-current", cwd=row["worktree"]) == row["branch"]


def test_the_users_own_branches_are_never_taken(hive):
    hive.git("branch", "hive")
    hive.git("branch", "hive-ada")
    ada = Worker(hive)
    assert ada.row["branch"] == "hive-ada-2"
    ada.remove()
    assert hive.git("branch", "--format=%(refname:short)").split() == ["hive", "hive-ada", "main"]


def test_a_projects_set_up_command_runs_only_once_that_text_is_approved(hive):
    def answer(decision):
        with pytest.raises(HiveError, match="needs the human's approval"):
            Worker(hive, "early")
        [ask] = hive.asks()
        hive.call("hivemind", "respond", ask_id=ask["ask_id"], decision=decision)
        return ask["detail"]

    write(hive.repo, ".hive.toml", '[worktrees]\nsetup = "touch one"\n')
    assert answer("allow") == "touch one"
    assert (Worker(hive, "ada").path / "one").exists()
    assert (Worker(hive, "bo").path / "one").exists()

    write(hive.repo, ".hive.toml", '[worktrees]\nsetup = "touch two"\n')
    answer("deny")
    cy = Worker(hive, "cy")
    assert not (cy.path / "two").exists()
    assert "denied" in cy.row["warnings"][0]


@pytest.mark.parametrize(
    ("fault", "params", "message"),
    [
        ({"setup": "touch made; echo no registry; false; true"}, {}, r"exited with code 1.*\nno registry"),
        ({"setup": "sleep 600", "setup_minutes": 0.005}, {}, "took over 0.3 s"),
        ({"setup": "touch made"}, {"argv": ["no-such-program"]}, "not on PATH"),
        ("post-checkout", {}, "the hook says no"),
        (".worktreeinclude", {}, "not UTF-8"),
        ({}, {"base": "--orphan"}, "no branch or commit `--orphan`"),
        ({}, {"base": "main", "worktree": False}, "set `worktree`"),
    ],
)
def test_a_spawn_that_fails_says_why_and_leaves_nothing(hive, fault, params, message):
    if fault == "post-checkout":
        hook(hive, fault, "echo the hook says no >&2; exit 1")
    elif fault == ".worktreeinclude":
        (hive.repo / fault).write_text(".env\n", encoding="utf-16")
    else:
        hive.configure(worktrees=fault)
    before = traces(hive)
    with pytest.raises(HiveError, match=message):
        hive.call("agent", "spawn", **{"name": "ada", "argv": ["cat"], "worktree": True, **params})
    assert traces(hive) == before


def test_a_list_of_files_that_git_would_misread_is_refused(hive):
    (hive.repo / ".worktreeinclude").write_bytes(b".env\rsecrets/\r")
    with pytest.raises(HiveError, match="line ends"):
        Worker(hive)


def test_a_worktree_needs_a_repository_with_a_commit(hive):
    fresh = hive.root / "fresh"
    write(fresh, "idea.md")
    with pytest.raises(HiveError, match="not in a git checkout"):
        Worker(hive, cwd=str(fresh))
    hive.git("init", "-q", cwd=fresh)
    with pytest.raises(HiveError, match="no commits"):
        Worker(hive, cwd=str(fresh))
    sharing = hive.spawn("bo", cwd=str(fresh))["agent_id"]
    assert [file["path"] for file in hive.call("agent", "diff", agent_id=sharing)["files"]] == ["idea.md"]


@pytest.mark.full
def test_killing_a_ling_ends_its_set_up_and_resuming_it_finishes_the_job(hive):
    started = hive.root / "started"
    hive.configure(
        worktrees={"setup": f"test -e {started} || {{ echo $$ > {started}; sleep 600; }}; touch done"}
    )
    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        spawning = pool.submit(Worker, hive)
        command = psutil.Process(int(until(lambda: started.exists() and started.read_text())))
        hive.call("agent", "kill", agent_id="ada")
        assert "killed while its set-up command ran" in str(spawning.exception())
    until(lambda: has_ended(command))
    [row] = hive.call("agent", "resume", agent_id="ada")["agents"]
    assert Path(row["worktree"], "done").exists()


@pytest.mark.full
def test_a_lings_child_branches_from_its_parent_and_outlives_it(hive):
    ada = Worker(hive)
    ada.commit("plan.md")
    bo = Worker(hive, "bo", cwd=str(ada.path))
    bo.write("cart.py")
    assert (bo.do("diff")["target"], bo.changed()) == ("hive/ada", ["cart.py"])
    ada.do("merge")
    ada.remove()
    assert bo.do("merge")["target"] == "main"
