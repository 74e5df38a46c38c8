"""Cutting a text into passages that are short enough for a small model to read whole."""

from collections.abc import Iterator

LONGEST = 700
_SHORTEST = 200
_BREAKS = ("\n", ". ", "。", "; ", ", ", " ", "\t", ",", ";")


def passages(text: str) -> Iterator[str]:
    """Cuts at the first paragraph's end that it can, so an edit changes only the passages near it."""
    start = 0
    while start < len(text):
        end = _end(text, start)
        if passage := text[start:end].strip():
            yield passage
        start = end


def _end(text: str, start: int) -> int:
    low, high = start + _SHORTEST, start + LONGEST
    if (paragraph := text.find("\n\n", low, high)) >= 0:
        return paragraph + 2
    if high >= len(text):
        return len(text)
    for mark in _BREAKS:
        if (found := text.rfind(mark, low, high)) >= 0:
            return found + len(mark)
    return high
