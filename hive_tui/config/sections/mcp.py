from pydantic import Field

from hive_tui.config.section import Section


class McpSettings(Section):
    """What MCP clients are shown."""

    table = "mcp"

    list_aliases: bool = Field(
        False, description="Also list the older flat names, such as `hivemind_ask`, as tools."
    )
