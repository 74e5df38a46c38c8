"""All of `web` that the hub loads when it starts."""

from pydantic import Field

from hive_tui.addon import Addon, Settings, Tool

web = Tool("web", "Read web pages and search the web.", module="hive_tui.addons.web.tool")


class WebSettings(Settings):
    """The `web` tool."""

    allow: list[str] = Field(
        [], description="Local or private hosts, `host:port` pairs and networks that may be fetched."
    )
    fetch_seconds: int = Field(60, ge=1, le=600, description="The longest that one fetch may take.")
    search_url: str = Field("https://api.search.brave.com/res/v1/web/search", description="Brave's endpoint.")


addon = Addon(tools=[web], settings=WebSettings)
