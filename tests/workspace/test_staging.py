"""What the `git` tool stages and commits is what was meant, and the repository's checks see it."""

import pytest

from hive_tui.link.errors import HiveError


@pytest.fixture
def git(hive):
    hive.spawn("ada", tools=["git"])
    ada = hive.as_ling("ada")
    return lambda command, **params: ada.call("git", command, params)


def test_a_hook_that_looks_for_files_by_pattern_finds_them(hive, git):
    hook = hive.repo / ".git/hooks/pre-commit"
    hook.write_text("#!/bin/sh\n! git diff --cached --name-only -- '*.env' | grep .\n")
    hook.chmod(0o755)
    (hive.repo / "keys.env").write_text("dummy\n")
    with pytest.raises(HiveError, match=r"keys\.env"):
        git("commit", message="Everything", all=True)


def test_a_link_is_staged_and_not_what_it_points_to(hive, git):
    (hive.repo / "README.md").write_text("not ready\n")
    (hive.repo / "index.md").symlink_to("README.md")
    (hive.repo / "away").symlink_to(hive.root / "home")
    assert git("stage", files=["index.md", "away"]) == {"staged": ["away", "index.md"]}
    with pytest.raises(HiveError, match="is outside"):
        git("stage", files="away/.gitconfig")


def test_staging_twice_is_fine_and_a_misspelt_or_ignored_name_is_not(hive, git):
    for name in ("a.py", "b.py", "x.log"):
        (hive.repo / name).write_text("new\n")
    (hive.repo / ".git/info/exclude").write_text("*.log\n")
    assert git("stage", files="a.py") == git("stage", files="a.py") == {"staged": ["a.py"]}
    for wrong in ("c.py", "x.log"):
        with pytest.raises(HiveError, match=wrong):
            git("stage", files=["b.py", wrong])
    assert git("status")["staged"] == ["a.py"]


def test_the_names_that_status_gives_can_be_staged_from_a_subfolder(hive):
    (hive.repo / "src").mkdir()
    (hive.repo / "src/a.py").write_text("a\n")
    hive.spawn("ada", tools=["git"], cwd="src")
    ada = hive.as_ling("ada")
    assert ada.call("git", "stage", {"files": ada.call("git", "status", {})["untracked"]})["staged"] == [
        "a.py"
    ]
    assert ada.call("git", "status", {})["staged"] == ["a.py"]


def test_another_lings_file_is_left_out_of_all_and_is_never_committed(hive, git):
    hive.spawn("bob")
    hive.wait_state("bob", "idle")
    hive.call("agent", "dispatch", agent_id="bob", prompt="edit it", files=["README.md"])
    hive.wait_screen("bob", "edit it")
    (hive.repo / "README.md").write_text("half done\n")
    (hive.repo / "mine.py").write_text("done\n")
    git("commit", message="Mine", all=True)
    assert hive.git("show", "--name-only", "--format=") == "mine.py"
    with pytest.raises(HiveError, match="held by the ling bob"):
        git("stage", files="README.md")
    hive.git("add", "README.md")
    with pytest.raises(HiveError, match="held by the ling bob"):
        git("commit", message="His")


def test_all_does_not_commit_a_conflict_or_a_nested_repository(hive, git):
    for branch in ("-cside", "main"):
        hive.git("switch", "-q", branch)
        (hive.repo / "README.md").write_text(f"{branch}\n")
        hive.git("commit", "-qam", "Retitle")
    hive.make_repo("shop/vendored")
    with pytest.raises(Exception, match="exit status 1"):
        hive.git("merge", "side")
    with pytest.raises(HiveError, match=r"conflicts in README\.md"):
        git("commit", message="Merge", all=True)
    (hive.repo / "README.md").write_text("both\n")
    git("stage", files="README.md")
    git("commit", message="Merge", all=True)
    assert hive.git("ls-files") == "README.md"


def test_a_pull_with_no_upstream_says_so(git):
    with pytest.raises(HiveError, match="has no upstream"):
        git("pull")
