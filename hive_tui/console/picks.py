"""What a picker offers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Pick:
    label: str
    run: Callable[[], object]
    detail: str = ""
    hint: str = ""
    """At the right: a key, or what kind of thing this is."""
    prose: bool = False
    """Whether the label and the detail are Markdown."""


def narrowed(picks: Sequence[Pick], query: str) -> list[Pick]:
    """Those that hold every word, the ones that begin with it first."""
    words = query.casefold().split()
    found = [
        pick for pick in picks if all(word in f"{pick.label} {pick.detail}".casefold() for word in words)
    ]
    return sorted(found, key=lambda pick: not pick.label.casefold().startswith(query.casefold().strip()))
