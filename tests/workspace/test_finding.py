"""Patterns as models write them find the files that they mean."""

import os

import pytest

from hive_tui.link.errors import HiveError

NAMES = ("a.py", "a.ts", "lib/b.py", "lib/deep/c.py", "lib/d.md", "docs/lib/e.py")


@pytest.fixture
def repo(hive):
    repo = hive.make_repo("lib")
    for name in (*NAMES, "lib/made.py"):
        (repo / name).parent.mkdir(exist_ok=True, parents=True)
        (repo / name).write_bytes(b"needle\r\n")
    (repo / ".gitignore").write_text("made.py\n")
    return repo


def test_glob_takes_braces_and_a_pattern_that_starts_with_the_directory(hive, repo):
    for pattern, wanted in {
        "*.{py,ts}": ["a.py", "a.ts"],
        "{lib,docs/lib}/*.{py,md}": ["docs/lib/e.py", "lib/b.py", "lib/d.md"],
        f"{repo}/lib/*.py": ["lib/b.py"],
    }.items():
        assert hive.call("fs", "glob", directory=str(repo), pattern=pattern)["files"] == wanted


@pytest.mark.full
@pytest.mark.parametrize(
    ("include", "wanted"),
    [
        ("lib/*.py", ["lib/b.py"]),
        ("lib/**", ["lib/b.py", "lib/d.md", "lib/deep/c.py"]),
        ("**/deep/*.py", ["lib/deep/c.py"]),
        ("*.{ts,md}", ["a.ts", "lib/d.md"]),
        ("!*.py", ["a.ts", "lib/d.md"]),
    ],
)
def test_grep_includes_what_the_pattern_names_and_nothing_ignored(hive, repo, include, wanted):
    found = hive.call("fs", "grep", directory=str(repo), pattern="needle", include=include)["matches"]
    assert sorted(each["path"] for each in found) == [str(repo / name) for name in wanted]


@pytest.mark.full
def test_the_end_of_a_line_matches_in_a_crlf_file(hive, repo):
    found = hive.call("fs", "grep", directory=str(repo), pattern="needle$", path="a.py")["matches"]
    assert [each["text"] for each in found] == ["needle"]


@pytest.mark.full
def test_grep_gives_a_name_with_a_line_break_whole_and_waits_on_no_pipe(hive):
    (hive.repo / "two\nlines\n").write_text("needle\n")
    os.mkfifo(hive.repo / "pipe")
    found = hive.call("fs", "grep", pattern="needle", include="two*")["matches"]
    assert [each["path"] for each in found] == [f"{hive.repo}/two\nlines\n"]
    with pytest.raises(HiveError, match="a pipe or a device"):
        hive.call("fs", "grep", pattern="needle", path="pipe")
