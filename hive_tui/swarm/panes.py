"""What tmux tells of a pane."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from hive_tui.core.text import plain

# The title comes last, since a program may put anything in it.
FORMAT = "\t".join(
    f"#{{{name}}}"
    for name in (
        "@hive", "pane_id", "pane_pid", "pane_dead", "pane_dead_status", "pane_dead_signal", "pane_in_mode",
        "session_attached", "window_activity", "cursor_x", "cursor_y", "pane_width", "pane_height", "pane_tty",
        "@hive_pasted", "pane_title",
    )
)  # fmt: skip


@dataclass(frozen=True)
class Pane:
    ling_id: str
    id: str
    pid: int
    dead: bool
    exit_code: int | None
    scrolled_back: bool
    attached: bool
    activity: int
    cursor: tuple[int, int]
    """Column and row."""
    size: tuple[int, int]
    tty: str
    pasted: str
    """The stamp of the last prompt that went in."""
    title: str
    screen: str | None = None
    """With colour codes. None if it was not captured."""

    @classmethod
    def parse(cls, row: str) -> Self:
        fields = row.split("\t", 15)
        tag, pane, pid, dead, status, signal, mode, clients, activity, x, y, width, height, *texts = fields
        exit_code = int(status) if status else 128 + int(signal) if signal.isdigit() else None
        tty, pasted, title = [*texts, ""][:3]
        flags = mode != "0", clients != "0"
        places = (int(x), int(y)), (int(width), int(height))
        return cls(
            tag, pane, int(pid), dead == "1", exit_code, *flags, int(activity), *places, tty, pasted, title
        )

    @cached_property
    def lines(self) -> list[str]:
        """The screen as plain text."""
        return plain(self.screen or "").split("\n")
