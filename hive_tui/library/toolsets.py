"""A definition's tool list mixes hive's tools with the agent's own, which go by Claude Code's names."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

_OURS = "mcp__hive__"
_COMMON = {
    name.lower(): name
    for name in (
        "Read",
        "Write",
        "Edit",
        "Bash",
        "Grep",
        "Glob",
        "WebFetch",
        "WebSearch",
        "NotebookEdit",
        "Skill",
    )
}


@dataclass
class Toolset:
    hive: list[str] = field(default_factory=list)
    own: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    everything: bool = False


def sort_tools(names: Iterable[str], hive_tools: Collection[str]) -> Toolset:
    tools = Toolset()
    for name in names:
        bare = name.lower().removeprefix(_OURS)
        if bare in ("*", "mcp__hive"):
            tools.hive.append("*")
            tools.everything |= name == "*"
        elif bare in hive_tools and name != "Agent":  # `Agent` starts Claude Code's subagents
            tools.hive.append(bare)
        elif name.lower().startswith(_OURS):
            tools.unknown.append(name)
        elif bare in _COMMON or name[0].isupper() or name.startswith("mcp__"):
            tools.own.append(_COMMON.get(bare, name))
        else:
            tools.unknown.append(name)
    return tools
