"""All of `code` that the hub loads when it starts."""

from pydantic import Field

from hive_tui.addon import Addon, Settings, Tool

tool = Tool(
    "code",
    "Find code, and see its structure and dependencies. For Clojure, also a REPL and a linter.",
    module="hive_tui.addons.code.tool",
)


class CodeSettings(Settings):
    exclude: list[str] = Field([], description="Folders or globs, from the repository's root, to leave out.")


addon = Addon(tools=[tool], settings=CodeSettings)
