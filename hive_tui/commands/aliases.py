"""Older names for tools, commands and parameters, so that prompts written for them still work."""

from collections.abc import Mapping
from typing import Any

from hive_tui.core.flat_names import FLAT as FLAT
from hive_tui.core.flat_names import WORKFLOW as WORKFLOW
from hive_tui.core.problems import choices
from hive_tui.core.text import one_line
from hive_tui.link.errors import HiveError

WORKFLOWS = ("catchup", "wrap", "complete")
# An agent approves a tool by its name, so a pre-approved one must lead only to others that are.
NESTED = {
    "swarm": ("agent", "hivemind", "agora"),
    "project": ("kanban", "session"),
    "memory": ("kg", "notes"),
}

RENAMED = {
    "*": {"slave_id": "agent_id"},
    "kanban": {"task_id": "card_id", "id": "card_id"},
    "session": {"task_ids": "card_ids"},
}
# Who is calling is known from the token, and there is one kind of terminal.
IGNORED = {
    "hivemind shout": "agent_id",
    "hivemind ask": "agent_id",
    "memory add": "agent_id",
    "session catchup": "agent_id",
    "session wrap": "agent_id",
    "session complete": "agent_id",
    "agent spawn": "terminal",
}


def resolve(tool: str, arguments: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """The call in today's names, with its command in lower case. Nulls are dropped: models send them for "none"."""
    given = {name: value for name, value in arguments.items() if value is not None}
    tool = tool.removeprefix("mcp__hive__")
    command = " ".join(str(given.pop("command", "")).lower().split())
    if tool == WORKFLOW:
        tool, (command, given) = "session", _workflow(given)
    elif tool in FLAT:
        tool, implied = FLAT[tool].split()
        command = "help" if command == "help" else implied
    elif (inner := command.partition(" "))[0] in NESTED.get(tool, ()) and inner[2]:
        tool, command = inner[0], inner[2]
    elif tool == "swarm":
        tool = "agent"
    for old, new in {**RENAMED["*"], **RENAMED.get(tool, {})}.items():
        if old in given and new not in given:
            given[new] = given.pop(old)
    given.pop(IGNORED.get(f"{tool} {command}", ""), None)
    return tool, {**given, "command": command} if command else given


def _workflow(given: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    name, inner = str(given.pop("name", "")).strip().lower(), given.pop("args", {})
    if name not in WORKFLOWS:
        raise HiveError(f"There is no workflow `{one_line(name, 40)}`; {choices(name, WORKFLOWS)}")
    if not isinstance(inner, dict):
        raise HiveError("A workflow's `args` should be an object.")
    return name, {**given, **inner}
