"""Where the user's own agents look for skills, MCP servers and hooks."""

import os
from enum import StrEnum
from pathlib import Path


class Scope(StrEnum):
    ROOT = "root"
    WORKSPACE = "workspace"
    DIRECTORY = "directory"


class Client(StrEnum):
    CLAUDE = "claude"
    CODEX = "codex"

    @property
    def kinds(self) -> tuple[str, ...]:
        """The folders of a pack that this agent can read. Codex has no Markdown agent definitions."""
        return ("skills", "agents") if self is Client.CLAUDE else ("skills",)

    @property
    def workspace_folder(self) -> str:
        return ".claude" if self is Client.CLAUDE else ".agents"

    def user_folder(self) -> Path:
        """The folder whose `skills/` it reads everywhere."""
        return self.config_folder() if self is Client.CLAUDE else Path.home() / ".agents"

    def config_folder(self) -> Path:
        return self._moved_to() or Path.home() / f".{self}"

    def hooks_file(self) -> Path:
        return self.config_folder() / ("settings.json" if self is Client.CLAUDE else "hooks.json")

    def servers_file(self, workspace: Path | None) -> Path:
        """Claude keeps a workspace's private servers in the user's file, Codex in the workspace."""
        if self is Client.CLAUDE:
            return (self._moved_to() or Path.home()) / ".claude.json"
        return (workspace / ".codex" if workspace else self.config_folder()) / "config.toml"

    def _moved_to(self) -> Path | None:
        folder = os.environ.get("CLAUDE_CONFIG_DIR" if self is Client.CLAUDE else "CODEX_HOME")
        return Path(folder).expanduser().absolute() if folder else None
