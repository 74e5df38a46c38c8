from pydantic import Field

from hive_tui.config.section import Section


class HubSettings(Section):
    """The server behind the console."""

    table = "hub"

    idle_minutes: float = Field(
        10, gt=0, description="The hub leaves after this long with no ling and no client."
    )
