"""Making outside text safe to show and to paste."""

import re

_ESCAPES = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]"  # cursor, colour and erase codes
    r"|\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)"  # titles, links and other strings
    r"|[\x00-\x08\x0b-\x1f\x7f-\x9f]"
)


def plain(text: str) -> str:
    """The text without terminal escapes or control characters, but for newlines and tabs."""
    return _ESCAPES.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))


def one_line(text: str, width: int = 120) -> str:
    """The start of the text on one line, ending in an ellipsis if there is more."""
    window = width * 8
    line = " ".join(plain(text[:window]).split())
    return line if len(line) <= width and len(text) <= window else line[: width - 1] + "…"


_UNSEEN = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069]")


def visible(text: str) -> str:
    """For a text that the human approves: what could hide or reorder a part is spelled out, not dropped."""
    return _UNSEEN.sub(lambda found: found[0].encode("unicode_escape").decode(), text.replace("\r\n", "\n"))
