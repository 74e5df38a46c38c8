"""Older names for tools, commands and parameters, so that prompts written for them still work."""

from collections.abc import Mapping
from typing import Any

from hive_tui.core.problems import choices
from hive_tui.core.text import one_line
from hive_tui.link.errors import HiveError

FLAT = {
    "hivemind_shout": "hivemind shout",
    "hivemind_ask": "hivemind ask",
    "hivemind_status": "hivemind status",
    "mcp_memory_add": "memory add",
    "mcp_memory_query": "memory query",
    "mcp_memory_query_metadata": "memory metadata",
    "mcp_memory_get_full": "memory get",
    "mcp_memory_search_semantic": "memory search",
    "seed_list": "memory seed_list",
    "seed_import": "memory seed_import",
    "swarm_spawn": "agent spawn",
    "swarm_dispatch": "agent dispatch",
    "swarm_collect": "agent collect",
    "swarm_status": "agent status",
    "swarm_kill": "agent kill",
    "swarm_broadcast": "agent broadcast",
    "get_buffer_content": "agent peek",
    "read_file": "fs read",
    "file_write": "fs write",
    "grep": "fs grep",
    "glob_files": "fs glob",
    "magit_status": "git status",
    "magit_stage": "git stage",
    "magit_commit": "git commit",
    "magit_push": "git push",
    "magit_pull": "git pull",
    "wrap_crystallize": "session wrap",
    "session_complete": "session complete",
    "cider_eval_silent": "code eval",
    "cider_eval_explicit": "code eval",
    "cider_doc": "code doc",
    "cider_info": "code info",
    "kondo_lint": "code lint",
    "migrate-kanban": "kanban import",
}
WORKFLOW = "mcp_run_workflow"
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
