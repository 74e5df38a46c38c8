from pydantic import Field

from hive_tui.config.section import Section


class SessionSettings(Section):
    """What a ling is told when it starts, and what is kept when it ends."""

    table = "session"
    project_keys = frozenset({"catchup_characters"})

    catchup_characters: int = Field(12_000, ge=500, le=100_000, description="The most that a catchup holds.")
    catchup_at_spawn: bool = Field(True, description="Put the catchup into each new ling's prompt.")
    wrap_at_exit: bool = Field(True, description="Store a summary of a ling's work when it ends.")
