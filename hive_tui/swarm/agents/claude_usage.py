"""Claude Code's usage. Tokens are in its transcripts; cost and context are told only to its status line."""

import contextlib
import json
import shlex
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from hive_tui.swarm.adapter import Payload
from hive_tui.swarm.readings import Context, Log, Reading, Spent

_NEW_INPUT = ("input_tokens", "cache_creation_input_tokens")


def settings_files(cwd: Path, root: Path, environment: Mapping[str, str]) -> list[Path]:
    """A later one wins. A worktree shares the local settings of its repository."""
    users = Path(environment.get("CLAUDE_CONFIG_DIR") or f"{environment.get('HOME', '')}/.claude")
    local = ".claude/settings.local.json"
    return [users / "settings.json", cwd / ".claude/settings.json", cwd / local, root / local]


def status_line(hook: Path, settings: Iterable[bytes]) -> dict[str, Any]:
    """There can be only one, so ours reports to the hub and then runs the user's on the same input."""
    theirs: dict[str, Any] = {}
    for content in settings:
        with contextlib.suppress(ValueError, KeyError, TypeError):  # Claude Code reports a broken file itself
            theirs |= json.loads(content)["statusLine"]
    feed = 'printf "%s\\n" "$hive_input" |'
    command = f"hive_input=$(cat)\n{feed} {shlex.quote(str(hook))} >/dev/null 2>&1 &\n"
    if isinstance(own := theirs.get("command"), str):
        command += f"{feed} ( eval {shlex.quote(own)} )\n"
    return {**theirs, "type": "command", "command": command + "code=$?; wait; exit $code"}


def in_payload(payload: Payload) -> list[Reading]:
    if payload.get("hook_event_name") == "SubagentStop":
        return [Log(str(payload["agent_transcript_path"]))]
    if "hook_event_name" in payload or "cost" not in payload:
        return [Log(str(payload["transcript_path"]))] if payload.get("transcript_path") else []
    window = payload.get("context_window") or {}
    now = window.get("current_usage")
    used = sum(now.get(name) or 0 for name in (*_NEW_INPUT, "cache_read_input_tokens")) if now else None
    return [
        Spent(f"session {payload['session_id']}", cost_usd=payload["cost"].get("total_cost_usd")),
        Context(used, window.get("context_window_size") or 0),
        Log(str(payload["transcript_path"])),
    ]


def in_transcript(entry: Payload) -> list[Reading]:
    """A reply of several blocks has a line for each, all with the reply's id and usage."""
    if entry.get("type") != "assistant":
        return []
    reply = entry["message"]
    tokens = sum(reply["usage"].get(name) or 0 for name in (*_NEW_INPUT, "output_tokens"))
    return [Spent(str(reply["id"]), tokens)] if tokens else []
