"""The `git` tool on real repositories."""

import http.server
import threading

import pytest

from hive_tui.link.errors import HiveError
from tests.rig.work import Worker, commit, write


def test_a_days_work_from_status_to_pull(hive):
    def git(command, **params):
        return hive.call("git", command, **params)

    hive.git("init", "-q", "--bare", "-b", "main", str(hive.root / "remote"))
    hive.git("remote", "add", "origin", str(hive.root / "remote"))
    (hive.repo / "README.md").write_text("changed\n")
    for name in ("-a, *.txt", "b.txt"):
        (hive.repo / name).write_text("new\n")
    assert git("stage", files="-a, *.txt") == {"staged": ["-a, *.txt"]}
    status = git("status")
    assert (status["staged"], status["unstaged"], status["untracked"]) == (
        ["-a, *.txt"],
        ["README.md"],
        ["b.txt"],
    )
    assert "+changed" in git("diff")["diff"]
    assert "+changed" not in git("diff", staged=True)["diff"]
    assert git("commit", message="--amend\n\n# kept", all=True)["commit"] == hive.git("rev-parse", "HEAD")
    assert (hive.git("status", "--short"), hive.git("log", "-1", "--format=%b")) == ("", "# kept")
    assert [each["subject"] for each in git("log")["commits"]] == ["--amend", "Begin"]
    with pytest.raises(HiveError, match="Nothing is staged"):
        git("commit", message="Again")
    with pytest.raises(HiveError, match="set_upstream"):
        git("push")
    git("push", set_upstream=True)
    assert git("branches")["branches"] == [{"name": "main", "current": True, "upstream": "origin/main"}]
    hive.git("reset", "-q", "--hard", "HEAD~")
    assert git("status")["behind"] == 1
    git("pull")
    assert (hive.repo / "b.txt").exists()


def test_a_ling_commits_nothing_from_outside_its_directory(hive):
    (hive.repo / "src").mkdir()
    (hive.repo / "src/a.py").write_text("a\n")
    (hive.repo / "README.md").write_text("the human's\n")
    hive.spawn("ada", tools=["git"], cwd="src")
    ada = hive.as_ling("ada")
    with pytest.raises(HiveError, match="is outside"):
        ada.call("git", "stage", {"files": ["../README.md"]})
    hive.git("add", "README.md")
    with pytest.raises(HiveError, match="would be committed too"):
        ada.call("git", "commit", {"message": "Mine", "all": True})
    hive.git("reset", "-q")
    ada.call("git", "commit", {"message": "Mine", "all": True})
    assert hive.git("show", "--name-only", "--format=") == "src/a.py"


class WantsPassword(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(401)
        self.send_header("WWW-Authenticate", 'Basic realm="git"')
        self.end_headers()


def test_a_remote_that_wants_a_password_is_a_refusal_and_not_a_wait(hive):
    with http.server.HTTPServer(("127.0.0.1", 0), WantsPassword) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        hive.git("remote", "add", "origin", f"http://127.0.0.1:{server.server_port}/shop")
        with pytest.raises(HiveError, match=r"Authentication failed|could not read"):
            hive.call("git", "push", set_upstream=True)
        server.shutdown()


@pytest.mark.parametrize("who", ["the human", "the ling"])
def test_what_was_copied_into_a_worktree_is_neither_committed_nor_pushed(hive, who):
    hive.git("init", "-q", "--bare", "-b", "main", str(remote := hive.root / "remote"))
    hive.git("remote", "add", "origin", str(remote))
    commit(hive, ".worktreeinclude", "*.env\n")
    write(hive.repo, "api/keys.env")
    ada = Worker(hive, tools=["git"])
    client = hive.client if who == "the human" else hive.as_ling("ada")

    def git(command, **params):
        return client.call("git", command, {"directory": str(ada.path / "api"), **params})

    ada.write("api/cart.py")
    git("commit", message="A cart", all=True)
    pushed = ada.git("rev-parse", "HEAD")
    git("push", set_upstream=True)
    assert ada.git("status", "--short") == "?? api/keys.env"
    ada.git("add", ".")
    with pytest.raises(HiveError, match=r"api/keys.env was copied in .* is staged"):
        git("commit", message="Keys")
    ada.git("commit", "-qm", "Keys")
    ada.git("rm", "-q", "api/keys.env")
    git("commit", message="No keys")
    with pytest.raises(HiveError, match=r"api/keys.env was copied in .* is in a commit"):
        git("push")
    assert hive.git("rev-parse", ada.row["branch"], cwd=remote) == pushed
