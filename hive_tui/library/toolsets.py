"""A definition's tool list mixes hive's tools with the agent's own, which go by Claude Code's names."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from hive_tui.core.flat_names import FLAT, WORKFLOW

_OURS = "mcp__hive__"
_TOOL_OF = {WORKFLOW: "session", **{name: meaning.split()[0] for name, meaning in FLAT.items()}}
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
    widened: dict[str, str] = field(default_factory=dict)
    """Flat names, each with the whole tool that it is taken for."""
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
        elif _TOOL_OF.get(bare) in hive_tools and name.lower() not in _COMMON:
            tools.hive.append(tools.widened.setdefault(name, _TOOL_OF[bare]))
        elif name.lower().startswith(_OURS):
            tools.unknown.append(name)
        elif bare in _COMMON or name[0].isupper() or name.startswith("mcp__"):
            tools.own.append(_COMMON.get(bare, name))
        else:
            tools.unknown.append(name)
    return tools
