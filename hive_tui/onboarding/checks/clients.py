"""hive's entries in the user's own agents, which go stale when hive or its home moves."""

import shlex
from collections.abc import Iterator

from hive_tui.library.packs.clients import Client
from hive_tui.link.errors import HiveError
from hive_tui.onboarding.doctor import Finding, Setting, refused
from hive_tui.onboarding.entries import HookEntry, ServerEntry

ORDER = 80


def check(setting: Setting) -> Iterator[Finding]:
    here = f" --workspace {shlex.quote(str(setting.project))}"
    for client in Client:
        entries: list[tuple[ServerEntry | HookEntry, str, str]] = [
            (ServerEntry(setting.home, client), "MCP server", f"mcp install --client {client}"),
            (
                ServerEntry(setting.home, client, setting.project),
                "MCP server here",
                f"mcp install --client {client}{here}",
            ),
            (HookEntry(setting.home, client), "context hook", f"pack hook install --client {client}"),
        ]
        for entry, what, command in entries:
            try:
                state = entry.state()
            except HiveError as error:
                yield refused("clients", error, "warning")
                break
            if state == "installed":
                yield Finding("clients", "ok", f"{client} has hive's {what}")
            elif state == "outdated":
                problem = f"hive's {what} in {entry.path} runs another install or home."
                yield Finding("clients", "warning", problem, f"Run `hive {command}`.")
