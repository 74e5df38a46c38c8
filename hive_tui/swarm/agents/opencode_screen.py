"""Reading opencode's screen. The composer is a box with a bar down its side, and holds the cursor."""

import re

from hive_tui.swarm.adapter import Hint
from hive_tui.swarm.panes import Pane

_FOOT = re.compile(r"( +)╹▀*")
_BUSY = re.compile(r"\besc (?:again to )?interrupt")
_KEY_HELP = re.compile(r" +┃ .*\benter (?:confirm|submit|toggle)")
# From the bar to the first letter.
_INDENT = 3


def read(pane: Pane) -> Hint:
    lines, (column, row) = pane.lines, pane.cursor
    feet = [(number, found) for number, line in enumerate(lines) if (found := _FOOT.match(line))]
    if not feet or feet[-1][0] < row:
        asks = any(_KEY_HELP.match(line) for line in lines[-6:])
        dialog = "a permission dialog" if any("△ Permission" in line for line in lines) else "a question"
        return Hint(dialog=dialog if asks else None)
    foot, found = feet[-1]
    bar, busy = found.end(1), bool(_BUSY.search("\n".join(lines[foot + 1 :])))
    if not all(line[bar : bar + 1] == "┃" for line in lines[row:foot]) or column < bar + _INDENT:
        return Hint(busy=busy, dialog="a dialog")
    # A sidebar may stand to the right. Under the text come a blank row and the agent's name.
    above, text, _, agent = (
        line[bar + 1 : found.end() if found.end() > bar + 1 else None].strip()
        for line in [*[""] * 4, *lines[:foot]][-4:]
    )
    at_start = (column, row) == (bar + _INDENT, foot - 3) and not above and not agent.startswith("Shell")
    return Hint("empty" if at_start and (not text or text.startswith("Ask anything")) else "draft", busy)
