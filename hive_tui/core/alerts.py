"""The codes that make a terminal ring and show a notification. Terminals skip those that they do not know."""

from hive_tui.core.text import one_line

BELL = "\x07"


def notification(title: str, body: str, term: str) -> str:
    """`term` is the terminal's TERM."""
    title, body = one_line(title, 80), one_line(body, 160)
    if "kitty" in term:
        return f"\x1b]99;;hive: {title}: {body}\x1b\\"
    if term.startswith(("foot", "rxvt")):
        return f"\x1b]777;notify;hive: {title.replace(';', ',')};{body}\x1b\\"
    # With our own word first, no name can make this one of OSC 9's numbered commands.
    code = f"\x1b]9;hive: {title}: {body}\x07"
    return f"\x1bPtmux;\x1b{code}\x1b\\" if term.startswith(("tmux", "screen")) else code
