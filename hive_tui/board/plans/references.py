"""Which cards a plan means by what it writes after `Depends on:`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from hive_tui.board.card import Card
from hive_tui.board.plans.plan import Planned, folded
from hive_tui.core.text import one_line
from hive_tui.link.errors import HiveError

_BETWEEN = re.compile(r"([,;&]| and )")
_NUMBER = re.compile(r"(?:(?:task|step|card)s? ?|t-?)?#?0*(\d+(?:\.\d+)*[a-z]?)")
# A title may have this many commas and still be told from a list of titles.
_LONGEST = 8


class References:
    """A name is tried as an id, a title, a number, and last as a card that is on the board already."""

    def __init__(self, planned: Sequence[Planned], ids: Sequence[str], board: Sequence[Card]) -> None:
        self._names: list[dict[str, list[str]]] = [defaultdict(list) for _ in range(4)]
        by_id, by_title, by_number, on_board = self._names
        # Where a plan numbers its cards, their order says nothing.
        numbered = any(_number(folded(each.label or each.id or "")) for each in planned)
        for position, (each, card_id) in enumerate(zip(planned, ids, strict=True), 1):
            by_id[folded(each.id or "")].append(card_id)
            by_title[folded(each.title)].append(card_id)
            by_number[_number(folded(each.label or each.id or "")) if numbered else str(position)].append(
                card_id
            )
            if each.label:
                for between in (": ", ". ", " "):
                    by_title[folded(f"{each.label}{between}{each.title}")].append(card_id)
        for card in board:
            on_board[card.id].append(card.id)
            on_board[folded(card.title)].append(card.id)

    def needs(self, card: Planned) -> list[str]:
        return sorted({found for written in card.depends_on or () for found in self._each(card, written)})

    def _each(self, card: Planned, written: str) -> Iterator[str]:
        if whole := self._lookup(card, written):
            yield whole
            return
        pieces = _BETWEEN.split(written.strip().removeprefix("[").removesuffix("]"))
        start = 0
        while start < len(pieces):
            for end in range(min(start + 2 * _LONGEST, len(pieces) - 1), start - 1, -2):
                if found := self._lookup(card, "".join(pieces[start : end + 1])):
                    yield found
                    break
            else:
                if pieces[start].strip():
                    raise HiveError(
                        f"{card.place}: no card is called “{one_line(pieces[start], 60)}”; "
                        "name a dependency by its title, number or id."
                    )
            start = end + 2

    def _lookup(self, card: Planned, written: str) -> str | None:
        name = folded(written)
        number = _number(re.sub(r" \([^()]*\)$", "", name))
        for names, key in zip(self._names, (name, name, number, name), strict=True):
            if key and (found := names.get(key)):
                if len(found) > 1:
                    raise HiveError(
                        f"{card.place}: {len(found)} cards are called “{one_line(written, 60)}”; "
                        "give the one you mean an `Id:` and name that."
                    )
                return found[0]
        return None


def _number(name: str) -> str:
    """`Task 2`, `T002` and `#2` are all `2`."""
    found = _NUMBER.fullmatch(name) if len(name) < 40 else None
    return found[1] if found else ""
