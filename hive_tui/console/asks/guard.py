"""Keeps a stray key from answering a question that the human has not yet seen."""

import time

# Longer than the gap between two letters, and than a held key's wait before it repeats.
MOMENT = 0.6
_LONGEST_DRAW = 10


class Guard:
    def __init__(self) -> None:
        self._until = 0.0

    @property
    def up(self) -> bool:
        return time.monotonic() < self._until

    def put_up(self) -> None:
        self._until = time.monotonic() + MOMENT

    def hold(self) -> None:
        """Until the ask has been drawn, when `put_up` starts the moment."""
        self._until = time.monotonic() + _LONGEST_DRAW

    def let_go(self) -> None:
        self._until = min(self._until, time.monotonic() + MOMENT)

    def drop(self) -> None:
        self._until = 0.0

    def stops(self, pressed_at: float) -> bool:
        """A stopped key keeps the guard up, so the rest of a sentence is stopped too."""
        if stopped := pressed_at < self._until:
            self._until = max(self._until, time.monotonic() + MOMENT)
        return stopped
