"""Values that stand for an earlier operation's result: `$0`, and `$ref:$0.PATH`."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from hive_tui.link.errors import HiveError

# People's words, in which `$0` is only text.
PROSE = {
    "body", "code", "commit_msg", "content", "data", "decision", "description", "expression", "message",
    "new_string", "old_string", "options", "pattern", "prompt", "query", "question", "summary", "task", "text",
    "title", "topic",
}  # fmt: skip
_TAKES_ID = re.compile(r"id|.*_ids?|from|to|start_node|depends_on|participants|assignee")
_OWN_ID = ("id", "ask_id", "dialogue_id", "agent_id", "task_id")
_NUMBER = re.compile(r"\$\d{1,9}")


@dataclass(frozen=True)
class Reference:
    operation: str
    parameter: str
    path: tuple[str, ...] | None
    """None asks for the id of what the operation made."""

    def pick(self, result: Mapping[str, Any]) -> Any:
        if self.path is None:
            for name in (self.parameter.removesuffix("s"), *_OWN_ID):
                if name.endswith("id") and result.get(name) is not None:
                    return result[name]
            raise HiveError(
                f"{self.operation} gave no id; name a part of it, as `$ref:{self.operation}.PATH`."
            )
        path = self.path[1:] if self.path[:1] == ("data",) and "data" not in result else self.path
        value: Any = result
        for step in path:
            if isinstance(value, list) and step.isdecimal() and len(step) < 9 and int(step) < len(value):
                value = value[int(step)]
            elif isinstance(value, Mapping) and step in value:
                value = value[step]
            else:
                raise HiveError(f"The result of {self.operation} has no `{'.'.join(path)}`; check the path.")
        return value


def substitute(arguments: Mapping[str, Any], meaning: Callable[[Reference], Any]) -> dict[str, Any]:
    """The arguments with each reference, alone or in a list, replaced by its meaning."""

    def expand(parameter: str, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        if value.startswith("$ref:"):
            operation, *path = value.removeprefix("$ref:").split(".")
            return meaning(Reference(operation, parameter, tuple(path) or None))
        if _NUMBER.fullmatch(value) and _TAKES_ID.fullmatch(parameter):
            return meaning(Reference(value, parameter, None))
        return value

    def parameter(name: str, value: Any) -> Any:
        if name in PROSE or name == "command":
            return value
        return [expand(name, item) for item in value] if isinstance(value, list) else expand(name, value)

    return {name: parameter(name, value) for name, value in arguments.items()}


def found_in(arguments: Mapping[str, Any]) -> list[Reference]:
    found: list[Reference] = []
    substitute(arguments, found.append)
    return found
