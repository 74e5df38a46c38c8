"""A card's record, and the words for its status and priority."""

import re
from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, BeforeValidator

from hive_tui.core.text import one_line, plain

TITLE_LIMIT = 500
_Status = Literal["todo", "inprogress", "inreview", "done"]
_Priority = Literal["high", "medium", "low"]
STATUSES: tuple[_Status, ...] = get_args(_Status)
PRIORITIES: tuple[_Priority, ...] = get_args(_Priority)

_SYNONYMS = {
    "backlog": "todo", "open": "todo", "pending": "todo", "doing": "inprogress", "review": "inreview",
    "completed": "done", "closed": "done", "urgent": "high", "critical": "high", "p0": "high", "p1": "high",
    "normal": "medium", "med": "medium", "p2": "medium", "p3": "low", "p4": "low", "highest": "high", "lowest": "low",
    "notstarted": "todo", "planned": "todo", "complete": "done", "finished": "done", "wip": "inprogress",
}  # fmt: skip


def usual_word(value: object) -> object:
    """`In Progress`, `in_progress` and `doing` are all `inprogress`."""
    if not isinstance(value, str):
        return value
    word = re.sub(r"[\s_-]", "", value.lower())
    return _SYNONYMS.get(word, word)


def _title(text: str) -> str:
    title = " ".join(plain(text).split())
    if not title:
        raise ValueError("is empty; say in a few words what is to be done")
    if len(title) > TITLE_LIMIT:
        raise ValueError(f"may be {TITLE_LIMIT} characters at most; put the rest in the description")
    return title


Status = Annotated[_Status, BeforeValidator(usual_word)]
Priority = Annotated[_Priority, BeforeValidator(usual_word)]
Title = Annotated[str, AfterValidator(_title)]


@dataclass(frozen=True)
class Card:
    id: str
    project: str
    number: int
    """Counts up in its project, and is never used again."""
    title: str
    description: str
    priority: Priority
    status: Status
    files: list[str]
    depends_on: list[str]
    waits_for: list[str]
    """Those of `depends_on` that are not done."""
    assignee: str | None
    assignee_name: str | None
    failure: str | None
    """Why its ling did not finish. A failed card stays in progress and holds no slot."""
    result: str | None
    author: str
    created: float
    updated: float

    @property
    def label(self) -> str:
        return f"#{self.number} “{one_line(self.title, 60)}”"

    @property
    def is_ready(self) -> bool:
        return self.status == "todo" and not self.waits_for and not self.assignee
