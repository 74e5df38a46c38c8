"""The `fs` tool stays in its caller's directory and damages no file."""

import os

import pytest

from hive_tui.link.errors import HiveError


@pytest.fixture
def fs(hive):
    hive.spawn("ada", tools=["fs"])
    ada = hive.as_ling("ada")
    return lambda command, **params: ada.call("fs", command, params)


def test_write_read_and_edit_keep_a_files_mode_mark_and_line_endings(hive, fs):
    fs("write", file_path="src/new/a.txt", content="one\ntwo\nthree\n")
    assert fs("read", path=str(hive.repo / "src/new/a.txt"), offset=1, limit=1) == {
        "path": str(hive.repo / "src/new/a.txt"), "content": "two\n", "total_lines": 3, "next_offset": 2,
    }  # fmt: skip
    script = hive.repo / "run.bat"
    script.write_bytes(b"\xef\xbb\xbfa\r\nb\r\nb\r\n")
    script.chmod(0o750)
    with pytest.raises(HiveError, match="2 times"):
        fs("edit", file_path="run.bat", old_string="b", new_string="c")
    fs("edit", file_path="run.bat", old_string="a\nb", new_string="é\nc")
    assert (script.read_bytes(), script.stat().st_mode & 0o777) == ("\ufeffé\r\nc\r\nb\r\n".encode(), 0o750)
    (hive.repo / "old.txt").write_bytes(b"caf\xe9")
    with pytest.raises(HiveError, match="would damage it"):
        fs("edit", file_path="old.txt", old_string="caf", new_string="x")


def test_no_path_leaves_the_directory_or_enters_git(hive, fs):
    (hive.repo / "out").symlink_to(hive.root / "home")
    (hive.repo / "in").symlink_to(".git")
    (hive.repo / "dangling").symlink_to(hive.root / "home/new")
    for path in ("../home/.gitconfig", str(hive.root / "home/.gitconfig"), "out/.gitconfig", "dangling"):
        for command, params in [("read", {"path": path}), ("write", {"file_path": path, "content": "x"})]:
            with pytest.raises(HiveError, match="is outside"):
                fs(command, **params)
    for path in (".git/hooks/pre-commit", "in/config", ".GIT/config", "sub/.git"):
        with pytest.raises(HiveError, match="git's own"):
            fs("write", file_path=path, content="x")
    with pytest.raises(HiveError, match="cannot leave it"):
        fs("glob", pattern="../*")
    hive.spawn("bob", tools=["fs"], worktree=True)
    with pytest.raises(HiveError, match="is outside"):
        hive.as_ling("bob").call(
            "fs", "write", {"directory": str(hive.repo), "file_path": "x", "content": ""}
        )


def test_a_file_that_another_ling_holds_is_refused_with_its_name(hive, fs):
    hive.spawn("bob")
    hive.wait_state("bob", "idle")
    hive.call("agent", "dispatch", agent_id="bob", prompt="edit it", files=["README.md"])
    hive.wait_screen("bob", "edit it")
    for client in (hive.as_ling("ada"), hive.connect(role="coordinator")):
        with pytest.raises(HiveError, match="held by the ling bob"):
            client.call("fs", "write", {"file_path": "README.md", "content": "mine"})
    assert (hive.repo / "README.md").read_text() == "# shop\n"


def furnish(folder):
    for name in ("a.py", "src/b.py", "src/c.txt", "build/d.py", "e.gen.py"):
        (folder / name).parent.mkdir(exist_ok=True, parents=True)
        (folder / name).write_text("first\n--needle: here\n")
    (folder / ".gitignore").write_text("build/\n*.gen.py\n")


def test_glob_respects_gitignore_inside_and_outside_a_repository(hive):
    for folder in (hive.repo, hive.root / "plain"):
        furnish(folder)
        assert hive.call("fs", "glob", directory=str(folder), pattern="**/*.py")["files"] == [
            "a.py",
            "src/b.py",
        ]


@pytest.mark.full
def test_grep_takes_its_pattern_as_a_pattern_and_stops_at_the_limit(hive, fs):
    furnish(hive.repo)
    (hive.repo / "out").symlink_to(hive.root / "home")
    found = fs("grep", pattern="--need.e|example|repositoryformat", include="*.py")["matches"]
    assert sorted((each["path"], each["line"], each["text"]) for each in found) == [
        (str(hive.repo / name), 2, "--needle: here") for name in ("a.py", "src/b.py")
    ]
    assert len(fs("grep", pattern="needle", include="src/**/*.py")["matches"]) == 1
    assert fs("grep", pattern="example|repositoryformat") == {"matches": [], "more": False}
    assert fs("grep", pattern="needle", max_results=1)["more"]
    with pytest.raises(HiveError, match="unclosed group"):
        fs("grep", pattern="(")


def test_a_write_that_cannot_be_done_says_why_and_a_new_file_follows_the_umask(hive, fs):
    with pytest.raises(HiveError, match="Not a directory"):
        fs("write", file_path="README.md/a/b.txt", content="x")
    (hive.repo / "README.md").chmod(0o444)
    with pytest.raises(HiveError, match="read-only"):
        fs("write", file_path="README.md", content="x")
    with pytest.raises(HiveError, match="is outside"):
        fs("write", file_path="~/notes.txt", content="x")
    usual = os.umask(0o027)
    try:
        fs("write", file_path="new.txt", content="x")
    finally:
        os.umask(usual)
    assert (hive.repo / "new.txt").stat().st_mode & 0o777 == 0o640
