"""Adding, checking and removing hosts."""

import ast
import shutil
from pathlib import Path

import pytest

from hive_tui import link
from hive_tui.link.errors import HiveError
from tests.rig.machines import keygen
from tests.rig.waiting import until


@pytest.mark.full
def test_a_host_behind_a_jump_host_is_added_listed_and_removed_without_a_trace(hive, machines):
    machines.start("gate")
    far = machines.start("far", via="ProxyJump gate")
    far.script("claude", "true")
    (far.disk / ".bashrc").write_text("echo Welcome to far\n")
    assert (
        hive.run("host", "add", "box", "far", "--slots", 1).stdout == "box is up. Slots: 1. Agents: claude.\n"
    )
    assert "at box" in hive.run("spawn", "ada", "--host", "box", "--", "cat").stdout
    assert hive.run("host", "list").stdout.split()[5:] == ["box", "far", "1/1", "claude", "up"]
    with pytest.raises(HiveError, match="box has no free slot"):
        hive.spawn("bob", host="box")
    with pytest.raises(HiveError, match="box still has ada"):
        hive.call("agent", "host_remove", name="box")

    hive.run("host", "remove", "box", "--force")
    assert hive.call("agent", "status")["agents"] == []
    assert list(far.disk.glob(".local/share/hive-host/*")) == []
    until(lambda: len(far.processes()) == 1, explain=far.processes)


@pytest.mark.full
def test_what_is_wrong_with_a_host_is_named_and_the_host_is_not_kept(hive, machines):
    machines.start("stranger")
    machines.known_hosts.write_text("")
    machines.start("locked", via="ProxyCommand none\nLogLevel QUIET").authorized_keys.write_text("")
    keygen(hive.root / "wrong_key")
    machines.start("impatient", via=f"ProxyCommand none\nIdentityFile {hive.root}/wrong_key", MaxAuthTries=1)
    machines.start("cramped", MaxSessions=1)
    bare = machines.start("bare")
    (bare.disk / ".profile").write_text("PATH=$HOME/bin\n")
    for program in ("env", "git"):
        (bare.bin / program).symlink_to(Path(shutil.which(program)).resolve())
    machines.start("snakeless", SetEnv="PATH=/nowhere")
    machines.start("strict", AllowStreamLocalForwarding="no")
    machines.start("changed")
    known = machines.known_hosts.read_text().rpartition("changed ")[0]
    machines.known_hosts.write_text(f"{known}changed {bare.host_key}")
    # An IPv4 address is no IPv6 name, which the resolver knows without asking anyone.
    machines.start("nameless", via="ProxyCommand none\nAddressFamily inet6")
    machines.start("off").link.cut()
    for target, cause in {
        "stranger": "host key of stranger is not known",
        "locked": "locked refused your key",
        "impatient": "impatient refused all the keys",
        "cramped": "cramped allows a connection too few sessions",
        "bare": "bare has no tmux;",
        "snakeless": "snakeless needs python3",
        "strict": "AllowStreamLocalForwarding",
        "changed": "host key of changed has changed",
        "nameless": "There is no machine nameless",
        "off": "ssh cannot reach off",
    }.items():
        with pytest.raises(HiveError, match=cause):
            hive.call("agent", "host_add", name="box", target=target)
    assert machines.hosts() == {}


@pytest.mark.full
def test_doctor_names_a_key_that_is_no_longer_taken(hive, machines):
    machines.add("well").script("claude", "true")
    machines.add("sick").authorized_keys.write_text("")
    report = hive.run("doctor", check=False)
    assert report.returncode
    assert "sick refused your key" in report.stdout
    assert "well, tmux" in report.stdout


def test_names_that_are_no_host_are_refused_before_ssh_runs(hive):
    for name, target in (("any", "far"), ("local", "far"), ("a b", "far"), ("box", "-v"), ("box", "")):
        with pytest.raises(HiveError, match="should be"):
            hive.call("agent", "host_add", name=name, target=target)
    with pytest.raises(HiveError, match="no host `box`"):
        hive.spawn("ada", host="box")
    with pytest.raises(HiveError, match="hive host add"):
        hive.spawn("ada", host="any")


def test_the_link_is_written_in_the_python_of_old_servers():
    for file in Path(link.__file__).parent.glob("*.py"):
        assert ast.parse(file.read_text(), feature_version=(3, 9)).body
