"""The SessionStart hook of the user's own agents. It reads the local cache alone, and always exits 0."""

import contextlib
import json
import os
import sys
from pathlib import Path
from typing import Any

from hive_tui.link.errors import HiveError


def reply(payload: dict[str, Any], data: str, agent: str) -> dict[str, Any] | None:
    # A ling got the context when it was spawned, and a subagent has its parent's instructions.
    if os.environ.get("HIVE_LING") or payload.get("agent_id"):
        return None
    from hive_tui.core.home import Home
    from hive_tui.library.packs.context import always_on
    from hive_tui.library.packs.stored import state_of

    try:
        text = always_on(state_of(Home(Path(data))), Path(payload.get("cwd") or "."), agent)
    except HiveError as error:
        return {"systemMessage": f"hive gave this session no pack context. {error}"}
    return (
        {"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": text}} if text else None
    )


if __name__ == "__main__":
    with contextlib.suppress(Exception):
        if answer := reply(json.load(sys.stdin.buffer), *sys.argv[1:3]):
            print(json.dumps(answer))
