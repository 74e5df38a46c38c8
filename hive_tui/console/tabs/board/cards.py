"""What the console knows of the board."""

from hive_tui.console.records import Event, Record

COLUMNS = {"todo": "To do", "inprogress": "In progress", "inreview": "In review", "done": "Done"}
PRIORITIES = ["high", "medium", "low"]


class Card(Record):
    id: str
    number: int
    title: str
    description: str
    priority: str
    status: str
    files: list[str]
    depends_on: list[str]
    waits_for: list[str]
    assignee: str | None
    assignee_name: str | None
    failure: str | None
    result: str | None
    author: str
    created: float
    updated: float

    @property
    def is_ready(self) -> bool:
        return self.status == "todo" and not self.waits_for and not self.assignee

    @property
    def place(self) -> tuple[float, ...]:
        """In its column: in the order that a run takes them, but the latest done first."""
        if self.status == "done":
            return (-self.updated,)
        return bool(self.waits_for), PRIORITIES.index(self.priority), self.number

    def matches(self, words: list[str]) -> bool:
        failed = "failed" if self.failure else ""
        text = f"#{self.number} {self.title} {self.description} {self.priority} @{self.assignee_name or ''} {failed}"
        text = text.casefold()
        return all(word in text for word in words)


class Run(Record):
    state: str
    max_slots: int
    reason: str | None = None

    @property
    def is_on(self) -> bool:
        return self.state in ("running", "paused")


class Board:
    def __init__(self) -> None:
        self.cards: dict[str, Card] = {}
        self.run: Run | None = None

    def put(self, card: Card) -> None:
        """A reply can overtake the events before it, so an older state never replaces a newer."""
        if card.id not in self.cards or card.updated >= self.cards[card.id].updated:
            self.cards[card.id] = card

    def apply(self, event: Event) -> None:
        match event.kind:
            case "card.changed":
                self.put(Card(**event.data))
            case "card.deleted":
                self.cards.pop(event.data["id"], None)
            case "run.changed":
                self.run = Run(**event.data)

    def these(self, ids: list[str]) -> list[Card]:
        return [self.cards[id_] for id_ in ids if id_ in self.cards]
