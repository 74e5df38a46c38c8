"""Which files of a destination are hive's, and what hive last wrote to each."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel

from hive_tui.library.packs.registry import Destination
from hive_tui.library.packs.stored import Stored


class Owned(BaseModel):
    pack: str
    sha256: str


class Ledger(Stored):
    if_damaged = "Delete it, then run `hive sync --all --adopt-existing` to take the files back."

    files: dict[str, Owned] = {}

    @staticmethod
    def path(destination: Destination) -> str:
        return f"ledgers/{destination.id}.json"

    @classmethod
    def of(cls, state: Path, destination: Destination) -> Self:
        return cls.load(state, cls.path(destination))
