"""The rig keeps its promise: an agent under test reaches the scripted model and nothing else."""

import socket
import subprocess
import sys

import pytest

from tests.rig.agents import put_on_path, unshare
from tests.rig.claude import Claude
from tests.rig.model import Call, Say

pytestmark = pytest.mark.full

FETCH = "import socket, sys; print(socket.socket().connect_ex(('127.0.0.1', int(sys.argv[1]))) == 0)"


def test_an_agent_reaches_the_model_and_where_there_are_namespaces_no_other_port(model, tmp_path):
    program = put_on_path(tmp_path, "agent", [sys.executable, "-c", FETCH], model, {})

    def reaches(port):
        return subprocess.check_output([program, str(port)], env={}, text=True).strip() == "True"

    with socket.create_server(("127.0.0.1", 0)) as other:
        assert reaches(model.port)
        assert reaches(other.getsockname()[1]) == (not unshare())


def test_claude_code_follows_a_script(model, tmp_path):
    claude = Claude(tmp_path / "home", tmp_path / "bin", model)
    (tmp_path / "note.txt").write_text("forty-two")
    model.on("look it up", Call("Read", {"file_path": str(tmp_path / "note.txt")}), Say("Found it."))

    said = subprocess.check_output(
        [claude.program, "-p", "look it up"],
        cwd=tmp_path,
        env={"PATH": "/usr/bin:/bin"},
        stdin=subprocess.DEVNULL,
    )

    assert said.strip() == b"Found it."
    assert "forty-two" in model.heard("look it up", results=1).results[0]
