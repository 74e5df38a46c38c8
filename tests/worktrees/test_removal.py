import shutil

import pytest

from hive_tui.link.errors import HiveError
from tests.rig.work import Worker, commit, traces, write

LOCAL_CLONES = ("-c", "protocol.file.allow=always")


def refusal(worker):
    with pytest.raises(HiveError) as refused:
        worker.remove()
    assert worker.user.ling(worker.name)["state"] == "exited"
    return str(refused.value)


def saved(hive):
    return hive.git("for-each-ref", "--format=%(refname)", "refs/hive/removed")


def test_kill_keeps_all_work_remove_lists_it_and_force_still_saves_it(hive):
    ada = Worker(hive)
    ada.commit("cart.py", subject="Add the cart")
    ada.write("README.md", "edited\n")
    ada.write("notes.txt", "untracked\n")

    said = refusal(ada)

    assert all(words in said for words in ("README.md", "notes.txt", "Add the cart"))
    assert ada.changed() == ["README.md", "cart.py", "notes.txt"]
    with pytest.raises(HiveError, match="would be lost"):
        hive.spawn("ada")
    ada.do("remove", force=True)
    assert not ada.path.exists()
    assert saved(hive) in said
    assert hive.git("show", f"{saved(hive)}:notes.txt") == "untracked"
    assert "Add the cart" in hive.git("log", "--format=%s", saved(hive))


def test_a_worktree_with_only_copies_and_caches_goes_without_a_trace(hive):
    commit(hive, ".gitignore", ".env\nbuilt/\n__pycache__/\n")
    commit(hive, ".worktreeinclude", ".env\n")
    write(hive.repo, ".env")
    hive.configure(worktrees={"setup": "mkdir built; touch built/app; chmod 500 built"})
    before = traces(hive)
    ada = Worker(hive)
    ada.write("src/__pycache__/cart.pyc")
    ada.remove()
    assert traces(hive) == before


def test_ignored_files_and_nested_repositories_hold_up_a_removal(hive):
    commit(hive, ".gitignore", ".env\ndata/\n")
    commit(hive, ".worktreeinclude", ".env\ndata/\n")
    write(hive.repo, ".env")
    write(hive.repo, "data/given.csv")
    ada = Worker(hive)
    ada.write(".env", "NEW_KEY=1\n")
    ada.write("data/results.csv")
    ada.git("init", "-q", "experiment")
    assert "experiment/" in ada.do("diff")["warnings"][0]
    assert "files .env, data/results.csv, experiment/.git/\n" in refusal(ada)


def test_commits_on_a_detached_head_are_found_even_after_it_was_left(hive):
    ada = Worker(hive)
    ada.git("switch", "-q", "--detach")
    lost = ada.commit("try.py", subject="Try something")
    assert "Try something" in refusal(ada)
    ada.git("switch", "-q", "hive/ada")
    assert "Try something" in refusal(ada)
    ada.do("remove", force=True)
    assert lost in hive.git("rev-list", saved(hive))


def test_edits_that_git_status_does_not_show_are_found(hive):
    for name in ("assumed", "skipped", "staged"):
        commit(hive, name)
    ada = Worker(hive)
    ada.git("update-index", "--assume-unchanged", "assumed")
    ada.git("update-index", "--skip-worktree", "skipped")
    for name in ("assumed", "skipped", "staged"):
        ada.write(name, "edited\n")
    ada.git("add", "staged")
    ada.write("staged")
    assert "versions of assumed, skipped, staged" in refusal(ada)


@pytest.mark.full
def test_a_stash_and_the_lings_own_branches_outlive_it(hive):
    ada = Worker(hive)
    ada.write("README.md", "half done\n")
    ada.git("stash", "-q")
    assert "stash@{0}" in ada.do("diff")["warnings"][0]
    ada.git("switch", "-qc", "idea")
    head = ada.commit("idea.py")
    ada.remove(force=True)
    assert hive.git("show", "stash@{0}:README.md") == "half done"
    assert hive.git("rev-parse", "idea") == head


@pytest.mark.full
def test_work_in_a_submodule_holds_up_a_merge_and_a_removal_until_it_is_pushed(hive):
    library = hive.make_repo("library")
    hive.git(*LOCAL_CLONES, "submodule", "add", "-q", str(library), "lib")
    hive.git("commit", "-qm", "Add lib")
    ada, bo = Worker(hive), Worker(hive, "bo")
    bo.write("lib/unseen.py")
    assert "lib/unseen.py" in refusal(bo)

    ada.git(*LOCAL_CLONES, "submodule", "update", "-q", "--init")
    fix = commit(hive, "fix.py", folder=ada.path / "lib")
    with pytest.raises(HiveError, match="submodule lib"):
        ada.do("merge")
    assert "work in the submodule lib" in refusal(ada)
    hive.git("push", "-q", "origin", "HEAD:refs/heads/fix", cwd=ada.path / "lib")
    ada.do("merge")
    ada.remove()
    assert hive.git("rev-parse", "main:lib") == fix


@pytest.mark.full
def test_work_that_was_squashed_by_hand_is_not_lost_but_work_that_was_undone_would_be(hive):
    ada, bo = Worker(hive), Worker(hive, "bo")
    ada.commit("cart.py")
    hive.git("merge", "-q", "--squash", "hive/ada")
    hive.git("commit", "-qm", "By hand")
    ada.remove()

    bo.commit("till.py")
    bo.do("merge", strategy="squash")
    hive.git("reset", "-q", "--hard", "HEAD~")
    assert "Write till.py" in refusal(bo)


def test_a_worktree_that_another_ling_runs_in_stays_even_with_force(hive):
    ada = Worker(hive)
    hive.spawn("bo", cwd=str(ada.path))
    with pytest.raises(HiveError, match="in use by bo"):
        ada.remove(force=True)
    assert ada.path.exists()


@pytest.mark.full
def test_when_the_folder_was_deleted_by_hand_its_commits_can_still_be_merged(hive):
    ada = Worker(hive)
    ada.commit("cart.py")
    shutil.rmtree(ada.path)
    assert "Write cart.py" in refusal(ada)
    with pytest.raises(HiveError, match="is gone"):
        ada.do("resume")
    ada.do("merge")
    ada.remove()
    assert (hive.repo / "cart.py").exists()
    assert len(hive.git("worktree", "list").split("\n")) == 1


def test_a_folder_that_git_cannot_read_is_never_deleted(hive):
    hive.git("init", "-q", cwd=hive.home.data)
    ada = Worker(hive)
    ada.write("cart.py")
    (ada.path / ".git").unlink()
    assert "cannot tell what" in refusal(ada)
    ada.do("remove", force=True)
    assert (ada.path / "cart.py").exists()


@pytest.mark.full
def test_an_edit_that_the_target_has_already_is_no_loss(hive):
    ada = Worker(hive)
    ada.write("README.md", "the same fix\n")
    commit(hive, "README.md", "the same fix\n")
    assert ada.do("merge")["status"] == "unchanged"
    ada.remove()
    assert not saved(hive)
