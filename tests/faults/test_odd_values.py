"""Each text parameter of each local command is given each odd value. It may refuse, but only in a sentence."""

import contextlib
import os

import pytest

from hive_tui.link.errors import HiveError

TOOLS = "hivemind memory kg notes kanban session agora preset agent fs git events project"
# These would reach another machine, start lings without end, or take away what the other calls need.
LEFT_OUT = {"host_add", "run", "kill", "remove"}
ODD = ("a\0b", "\ud800", "x" * 300, "--help", "pipe", "loop", "~nobody-at-all/a")


@pytest.mark.full
def test_no_value_is_a_fault_of_hives_own(hive):
    os.mkfifo(hive.repo / "pipe")
    (hive.repo / "loop").symlink_to("loop")
    entry = hive.call("memory", "add", content="Tare first")["id"]
    usual = {
        **dict.fromkeys(("id", "from", "to", "start_node"), entry),
        "agent_id": hive.spawn("ada")["agent_id"],
        "card_id": hive.call("kanban", "create", title="Scales")["id"],
        "path": "README.md",
        "timeout_ms": 0,
    }
    for tool in TOOLS.split():
        for command in hive.call(tool, "help")["commands"]:
            parameters = command["parameters"] if command["command"] not in LEFT_OUT else []
            needed = {
                each["name"]: usual.get(each["name"], each.get("enum", "a")[0])
                for each in parameters
                if each.get("required") or each["name"] == "timeout_ms"
            }
            for each in parameters:
                for odd in ODD if each["type"] in ("string", "array") and "enum" not in each else ():
                    params = {**needed, each["name"]: odd if each["type"] == "string" else [odd]}
                    with contextlib.suppress(HiveError):
                        hive.call(tool, command["command"], **params)
                    assert "Traceback" not in hive.hub_log(), (tool, command["command"], params)
