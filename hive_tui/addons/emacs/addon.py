"""All of `emacs` that the hub loads when it starts."""

from pydantic import Field

from hive_tui.addon import Addon, Settings, Tool

emacs = Tool("emacs", "The human's running Emacs.", module="hive_tui.addons.emacs.tool")


class EmacsSettings(Settings):
    """The `emacs` tool."""

    seconds: int = Field(30, ge=1, le=600, description="How long to wait for Emacs to answer.")


addon = Addon(tools=[emacs], settings=EmacsSettings)
