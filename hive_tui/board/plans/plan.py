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
PREVIOUS = "previous"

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
        "dependenton",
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
    may_need: list[str] = []
    """What follows a common word such as "Requires". It counts as far as it names cards."""
    phase: str | None = None
    """The heading of the phase that it is in, or that it is."""


@dataclass
class Plan:
    cards: list[Planned] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def is_in_steps(self) -> bool:
        steps = sum((each.label or "").lower().startswith("step") for each in self.cards)
        return steps > 1 or len({each.phase for each in self.cards} - {None}) > 1

    def in_order(self) -> "Plan":
        """Each card waits for the phase before its own. Outside phases, one that names no card waits for the last."""
        cards = [
            each.model_copy(update={"depends_on": [PREVIOUS, *(each.depends_on or ())]})
            if each.phase or each.depends_on is None
            else each
            for each in self.cards
        ]
        return Plan(cards, self.warnings)

    def add(self, place: str, fields: dict[str, Any]) -> None:
        if len(self.cards) == CARD_LIMIT:
            raise HiveError(f"a plan may have {CARD_LIMIT:,} cards; split it.")
        try:
            self.cards.append(Planned.model_validate({**fields, "place": place}))
        except ValidationError as error:
            raise HiveError(f"{place}: {first_problem(error, (), 'field')}") from None
