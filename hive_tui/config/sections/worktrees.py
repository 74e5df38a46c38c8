from pydantic import Field

from hive_tui.config.section import Section

_CACHES = [
    "node_modules", ".venv", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".tox",
    ".next", ".turbo", ".gradle", ".cpcache", ".coverage", ".DS_Store",
]  # fmt: skip


class WorktreeSettings(Section):
    """How a ling's worktree is made ready, and what may go with it."""

    table = "worktrees"
    project_keys = frozenset({"setup", "setup_minutes", "ports"})

    setup: str | None = Field(
        None, description="A shell command to run in each new worktree. A project's needs your approval once."
    )
    setup_minutes: float = Field(15, gt=0, description="How long the set-up command may take.")
    first_port: int = Field(20000, ge=1024, le=65535, description="Where the lings' port ranges begin.")
    ports: int = Field(10, ge=1, le=1000, description="How many ports each worktree gets.")
    disposable: list[str] = Field(
        _CACHES, description="Names (globs) of ignored files and folders that do not hold up a removal."
    )
