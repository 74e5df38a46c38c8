"""The base of every config table."""

from typing import ClassVar

from pydantic import BaseModel, ConfigDict


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, defer_build=True)


class Section(Table):
    table: ClassVar[str]
    project_keys: ClassVar[frozenset[str]] = frozenset()
    """What a repository's .hive.toml may set. Its authors are not trusted with the rest."""
