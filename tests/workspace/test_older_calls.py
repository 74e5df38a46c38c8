"""Prompts written for the flat file and git tools still work, and no ling on another host reaches our files."""

import dataclasses

import pytest

from hive_tui.core.caller import Caller
from hive_tui.link.errors import HiveError
from hive_tui.swarm.lings import Lings


@pytest.fixture
def older(hive):
    hive.spawn("ada", tools=["fs", "git"])
    ada = hive.as_ling("ada")
    return lambda tool, **params: ada.call(tool, None, params)


def test_a_file_is_written_found_committed_pushed_and_pulled_by_the_older_names(hive, older):
    here, file = str(hive.repo), str(hive.repo / "src/jar.clj")
    hive.git("init", "-q", "--bare", "-b", "main", str(hive.root / "remote"))
    hive.git("remote", "add", "origin", str(hive.root / "remote"))
    older("file_write", file_path=file, content="(ns jar)\n\n(def size 3)")
    assert older("read_file", path=file)["content"] == "(ns jar)\n\n(def size 3)"
    assert older("read_file", path=file, offset=2, limit=50)["content"] == "(def size 3)"
    assert older("read_file", path=file, offset=100, limit=50)["content"] == ""
    assert older("glob_files", pattern="**/*.clj", path=here)["files"] == ["src/jar.clj"]
    older("magit_stage", files="src/jar.clj", directory=here)
    assert older("magit_status", directory=here)["staged"] == ["src/jar.clj"]
    older("magit_commit", message="feat: A jar", directory=here)
    older("magit_push", directory=here, set_upstream=True)
    older("file_write", file_path=file, content="2")
    assert older("magit_stage", files="all", directory=here)["staged"] == ["src/jar.clj"]
    older("file_write", file_path=file, content="3")
    last = older("magit_commit", message="fix: Its size", all=True, directory=here)["commit"]
    older("magit_push", directory=here)
    hive.git("reset", "-q", "--hard", "HEAD~")
    older("magit_pull", directory=here)
    assert (hive.git("rev-parse", "HEAD"), hive.git("show", "HEAD:src/jar.clj")) == (last, "3")


@pytest.mark.full
def test_grep_by_its_older_name(hive, older):
    older("file_write", file_path="src/jar.clj", content="(defn lid-handler []) ; TODO")
    narrow = older("grep", pattern="defn.*handler", include="*.clj", path=str(hive.repo / "src"))
    assert len(narrow["matches"]) == 1
    assert older("grep", pattern="TODO", path=str(hive.repo)) == narrow


def test_a_ling_on_another_host_is_refused_by_every_command(hive, older, monkeypatch):
    local = Lings.as_caller

    def afar(*arguments) -> Caller:
        return dataclasses.replace(local(*arguments), host="attic")

    monkeypatch.setattr(Lings, "as_caller", afar)
    calls = {
        "fs read": {"path": "README.md"},
        "fs write": {"file_path": "README.md", "content": "x"},
        "fs edit": {"file_path": "README.md", "old_string": "shop", "new_string": "x"},
        "fs glob": {"pattern": "*"},
        "fs grep": {"pattern": "shop"},
        "git stage": {"files": "all"},
        "git commit": {"message": "x", "all": True},
        **{f"git {name}": {} for name in ("status", "diff", "log", "branches", "push", "pull")},
    }
    for name, params in calls.items():
        tool, command = name.split()
        with pytest.raises(HiveError, match="you are on attic"):
            older(tool, command=command, **params)
    assert hive.git("status", "--short") == ""
