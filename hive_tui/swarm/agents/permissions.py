"""What the agents that edit by patches, and answer permissions with a yes or a no, have in common."""

import hashlib
import json
import re
from collections.abc import Sequence

from hive_tui.core.text import one_line, visible
from hive_tui.hivemind.asks import VERDICTS, Ask, Question

_PATCHED = re.compile(r"^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.*\S)", re.MULTILINE)


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


def patched_files(patch: str) -> list[str]:
    return _PATCHED.findall(patch)


def permission(text: str, detail: str, rule: str) -> Question:
    return Question(text, list(VERDICTS), "permission", visible(detail), rule)


def to_run(command: str) -> Question:
    return permission("Run this command?", command, f"Bash({command})")


def to_use(tool: str, given: object) -> Question:
    detail = json.dumps(given, indent=2, ensure_ascii=False)
    return permission(f"Use {one_line(tool)}?", detail, f"{tool}(this input, {digest(given)})")


def denial(answers: Sequence[Ask]) -> str | None:
    """What to tell the model, unless it may go on."""
    for ask in answers:
        if ask.status != "answered" or ask.decision == "deny":
            return "\n".join(filter(None, ["The human denied this.", ask.message]))
    return None
