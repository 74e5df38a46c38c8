"""Config files as people save them."""

import pytest

from hive_tui.config.files import load
from hive_tui.config.sections.spawn import SpawnSettings
from hive_tui.link.errors import HiveError


def test_a_file_from_windows_reads_the_same_and_the_project_goes_over_it(tmp_path):
    user_file = tmp_path / "config.toml"
    user_file.write_bytes(b'\xef\xbb\xbf\r\n[spawn]\r\n\r\nagent = "codex"\r\nmax_depth = 1\r\n')
    (tmp_path / ".hive.toml").write_text('[spawn]\nagent = "claude"\n')
    assert load(user_file).get(SpawnSettings) == SpawnSettings(agent="codex", max_depth=1)
    assert load(user_file, tmp_path).get(SpawnSettings) == SpawnSettings(agent="claude", max_depth=1)


@pytest.mark.parametrize(
    ("name", "content", "sentence"),
    [
        ("config.toml", b"[spawn]\nmax_dept = 1", "no key `spawn.max_dept`; did you mean `max_depth`"),
        ("config.toml", b"[Spawn]", "no key `Spawn`; did you mean `spawn`"),
        ("config.toml", b"max_depth = 1", r"put it under \[spawn\]"),
        ("config.toml", b'[spawn]\nmax_depth = "1"', "`spawn.max_depth` should be a valid integer"),
        ("config.toml", b"spawn = 1", "is a table"),
        ("config.toml", b"[spawn\n", "not valid TOML.*line 1"),
        ("config.toml", "[spawn]".encode("utf-16"), "save it as UTF-8"),
        (".hive.toml", b"[spawn]\nmax_live = 900", "a project may not set `spawn.max_live`"),
    ],
)
def test_a_fault_names_the_file_and_the_key(tmp_path, name, content, sentence):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(HiveError, match=f"{tmp_path / name}.*{sentence}"):
        load(tmp_path / "config.toml", tmp_path)


def test_a_broken_config_stops_new_work_but_not_answers(hive):
    waiting = hive.call("hivemind", "ask", question="Go?", timeout_ms=0)
    hive.home.config_file.write_text("[spwan]\n")
    refused = hive.run("spawn", "ada", "--", "cat", check=False)
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert "config.toml: there is no key `spwan`" in refused.stderr
    hive.run("answer", waiting["ask_id"], "go")
    assert hive.call("hivemind", "status") == {"agents": [], "pending_asks": []}
