"""The versioned files in which packs keep their state."""

import json
from pathlib import Path
from typing import ClassVar, Self

from pydantic import BaseModel

from hive_tui.core.home import Home
from hive_tui.library.packs import rooted
from hive_tui.library.packs.rooted import Content
from hive_tui.link.errors import HiveError

FORMAT = 1


def state_of(home: Home) -> Path:
    """The folder that holds all that packs know."""
    return home.data / "packs"


class Stored(BaseModel):
    if_damaged: ClassVar[str] = "Restore it, or delete it."

    format: int = FORMAT

    @classmethod
    def load(cls, state: Path, path: str) -> Self:
        """A file that is not there yet is an empty one."""
        found = rooted.read(state, path)
        if found is None:
            return cls()
        try:
            written = json.loads(found.data)
            if written["format"] > FORMAT:
                raise HiveError(f"{state / path} was written by a newer hive. Upgrade hive to use it.")
            return cls.model_validate(written)
        except (ValueError, KeyError, TypeError):
            raise HiveError(f"{state / path} is damaged. {cls.if_damaged}") from None

    def content(self) -> Content:
        return Content(self.model_dump_json(indent=1).encode() + b"\n")
