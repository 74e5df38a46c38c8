"""One module for each tool: parameters and results. The logic is in the domains."""

from hive_tui.commands.declare import Tool
from hive_tui.core.discovery import modules_in


def built_in() -> list[Tool]:
    values = [value for module in modules_in(__name__) for value in vars(module).values()]
    return list({value.name: value for value in values if isinstance(value, Tool)}.values())
