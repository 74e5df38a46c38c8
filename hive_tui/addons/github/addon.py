"""All of `github` that the hub loads when it starts."""

from pydantic import Field

from hive_tui.addon import Addon, Settings, Tool

github = Tool("github", "GitHub, with the human's login.", module="hive_tui.addons.github.tool")


class GithubSettings(Settings):
    """The `github` tool."""

    write: list[str] = Field([], description="The repositories, as `owner/name`, that may be written to.")


addon = Addon(tools=[github], settings=GithubSettings)
