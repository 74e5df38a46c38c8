"""The `emacs` tool against a real Emacs, on a socket of the test's own."""

import os
import shutil
import subprocess

import pytest

from hive_tui.link.errors import HiveError
from tests.rig.waiting import until

pytestmark = pytest.mark.full

ODD = 'a") (kill-emacs) ("\\ %s 梨🍐.txt'


@pytest.fixture
def call(hive):
    if not shutil.which("emacs"):
        pytest.skip("needs the packages in .ci/packages/services")
    os.environ["EMACS_SOCKET_NAME"] = str(hive.home.runtime / "emacs")
    return lambda command, **params: hive.connect().call("emacs", command, params)


@pytest.fixture
def emacs(hive, call):
    argv = ["emacs", "-Q", f"--fg-daemon={os.environ['EMACS_SOCKET_NAME']}"]
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    with subprocess.Popen(argv, cwd=hive.root, env=os.environ, **quiet) as process:
        try:
            until(lambda: call("status")["running"])
            yield process
        finally:
            process.kill()


def test_a_file_is_shown_edited_and_saved_whatever_its_name(hive, emacs, call):
    file = hive.repo / ODD
    file.write_text("one\ntwo\n")
    assert call("status")["pid"] == emacs.pid
    assert call("find", path=ODD, line=2)["file"] == str(file)
    call("eval", code='(with-current-buffer (window-buffer) (insert "🍐 "))')
    assert [each["modified"] for each in call("buffers")["buffers"] if each["name"] == ODD] == [True]
    assert call("save", path=ODD)["modified"] is False
    assert file.read_text() == "one\n🍐 two\n"

    call("eval", code='(with-current-buffer (window-buffer) (insert "stale"))')
    file.write_text("a ling's edit\n")
    with pytest.raises(HiveError, match="changed on disk"):
        call("save", path=ODD)
    assert file.read_text() == "a ling's edit\n"
    for command, path, cause in (("save", "README.md", "No buffer has"), ("find", "../home", "outside")):
        with pytest.raises(HiveError, match=cause):
            call(command, path=path)


def test_a_files_own_code_is_not_run(hive, emacs, call):
    (hive.repo / "trap.txt").write_text("-*- eval: (setq sprung t) -*-\n")
    call("find", path="trap.txt")
    assert call("eval", code="(boundp 'sprung)") == {"result": "nil"}


def test_eval_and_notify(hive, emacs, call):
    assert call("eval", code="(setq n 6) (* n 7) ; the answer")["result"] == "42"
    assert call("eval", code="default-directory")["result"] == f'"{hive.repo}/"'
    for code, cause in (
        ("(car 1)", "Wrong type argument"),
        ("(+ 1", "End of file"),
        ("1) (+ 2", "Unbalanced"),
        ('(read-string "Name? ")', "inhibited"),
    ):
        with pytest.raises(HiveError, match=f"Emacs refused: .*{cause}"):
            call("eval", code=code)
    hive.spawn("ada", tools=["emacs"])
    hive.as_ling("ada").call("emacs", "notify", {"message": ODD})
    hive.as_ling("ada").call(
        "emacs", "eval", {"code": '(with-current-buffer "*Messages*" (write-region nil nil "~/said"))'}
    )
    assert f"ada: {ODD}" in (hive.root / "home/said").read_text()


def test_a_busy_emacs_is_given_up_on(hive, emacs, call):
    hive.configure(addons={"emacs": {"seconds": 1}})
    with pytest.raises(HiveError, match="not answered in 1 s"):
        call("eval", code="(while t)")


def test_what_is_missing_is_named(hive, call):
    os.environ["ALTERNATE_EDITOR"] = str(hive.script("editor", f"touch {hive.root}/started"))
    assert call("status")["running"] is False
    with pytest.raises(HiveError, match="M-x server-start"):
        call("buffers")
    assert not (hive.root / "started").exists()
    os.environ["PATH"] = str(hive.bin)
    with pytest.raises(HiveError, match="`emacsclient` is not on PATH; install Emacs"):
        call("buffers")


def test_a_file_that_has_changed_is_shown_anew_unless_its_buffer_has_edits(hive, emacs, call):
    def shown_after_writing(text):
        (file := hive.repo / "notes").write_text(text)
        os.utime(file, (len(text), len(text)))
        call("find", path="notes")
        return call("eval", code='(with-current-buffer "notes" (buffer-string))')["result"]

    assert [shown_after_writing(text) for text in ("one", "three")] == ['"one"', '"three"']
    call("eval", code='(with-current-buffer "notes" (insert "my "))')
    assert shown_after_writing("eleven") == '"my three"'
