from typing import Any

from pydantic import ConfigDict, Field

from hive_tui.config.section import Section


class AddonTables(Section):
    """`[addons.NAME]` holds the settings of the add-on of that name."""

    table = "addons"

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, dict[str, Any]] = Field(init=False)

    def named(self) -> dict[str, dict[str, Any]]:
        return self.__pydantic_extra__
