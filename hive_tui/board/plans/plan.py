"""What a plan file says, whichever its format."""

import re
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from hive_tui.board.card import Priority, Status, Title
from hive_tui.core.params import Prose, Strings
from hive_tui.core.problems import first_problem
from hive_tui.link.errors import HiveError

CARD_LIMIT = 10_000

_SPELLINGS = {
    "id": ("key", "cardid", "taskid"),
    "title": ("name", "subject", "task", "content", "summary"),
    "description": ("details", "body", "desc", "notes"),
    "priority": ("prio",),
    "status": ("state",),
    "files": ("file", "paths"),
    "depends_on": (
        "depends",
        "dependsupon",
        "dependencies",
        "dependency",
        "deps",
        "after",
        "needs",
        "blockedby",
    ),
}
_FIELDS = {word: name for name, words in _SPELLINGS.items() for word in (name.replace("_", ""), *words)}


def field_named(key: str) -> str | None:
    return _FIELDS.get(re.sub(r"[\s_-]", "", key.lower()))


def folded(name: str) -> str:
    """A title or id, without what people vary when they refer to it."""
    return " ".join(re.sub(r"[`*\"“”]", "", name).casefold().split()).strip(" .#")


class Planned(BaseModel):
    """One card of a plan. None is what the plan does not say."""

    model_config = ConfigDict(frozen=True, defer_build=True, coerce_numbers_to_str=True)

    place: str
    """For messages: "line 12"."""
    id: str | None = None
    label: str | None = None
    """What it is numbered as: "Task 2", "3.1"."""
    title: Title
    description: Prose | None = None
    priority: Priority | None = None
    status: Status | None = None
    files: Strings | None = None
    depends_on: list[str] | None = None
    """As written: each may name several cards."""


@dataclass
class Plan:
    cards: list[Planned] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def add(self, place: str, fields: dict[str, Any]) -> None:
        if len(self.cards) == CARD_LIMIT:
            raise HiveError(f"a plan may have {CARD_LIMIT:,} cards; split it.")
        try:
            self.cards.append(Planned.model_validate({**fields, "place": place}))
        except ValidationError as error:
            raise HiveError(f"{place}: {first_problem(error, (), 'field')}") from None
