"""Fitting a catchup into its size, so that no section crowds out another."""

from collections import deque
from dataclasses import dataclass, field

from hive_tui.memory.entry import Entry


@dataclass(frozen=True)
class Piece:
    text: str
    entry: Entry | None = None
    """Set when the text gives the entry itself, and not only its name."""


@dataclass(frozen=True)
class Topic:
    key: str
    heading: str
    pieces: list[Piece]
    """The most important first."""
    rest: str
    """The call that gives what was left out."""
    share: float = 1
    partial: bool = False
    """There may be more than were fetched."""


@dataclass
class Fitted:
    topic: Topic
    kept: list[Piece] = field(default_factory=list)

    @property
    def is_cut(self) -> bool:
        return self.topic.partial or len(self.kept) < len(self.topic.pieces)

    @property
    def text(self) -> str:
        if not self.kept:
            return ""
        more = [f"(`{self.topic.rest}` has more.)"] if self.is_cut else []
        return "\n".join(["", "", f"## {self.topic.heading}", *(piece.text for piece in self.kept), *more])


def fit(topics: list[Topic], room: int) -> list[Fitted]:
    """The topic that has had least for its share takes next. Their texts, joined, are at most `room` long."""
    fitted = [Fitted(topic) for topic in topics]
    waiting = {topic.key: deque(topic.pieces) for topic in topics}
    sizes = dict.fromkeys(waiting, 0)
    while hungry := [each for each in fitted if waiting[each.topic.key]]:
        taker = min(hungry, key=lambda each: sizes[each.topic.key] / each.topic.share)
        key = taker.topic.key
        taker.kept.append(waiting[key].popleft())
        if sum(sizes.values()) - sizes[key] + len(taker.text) <= room:
            sizes[key] = len(taker.text)
        else:
            taker.kept.pop()
    return fitted
