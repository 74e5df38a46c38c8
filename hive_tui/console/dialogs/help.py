"""Every key, those that work where the user stands first."""

from rich.text import Text

from hive_tui.console.actions import groups
from hive_tui.console.base import BaseApp
from hive_tui.console.dialogs.page import Page
from hive_tui.console.keys import shown
from hive_tui.console.look.lines import spread

_STATES = ("starting", "working", "idle", "asking", "blocked", "exited", "lost")
_WIDTH = 70


def help_page(app: BaseApp) -> Page:
    ink = app.ink
    live = {active.binding.id for active in app.screen.active_bindings.values()}
    lines = [Text(" ").join(ink.tag(state, 0) for state in _STATES)]
    for group in sorted(groups(), key=lambda group: live.isdisjoint(group.actions)):
        lines += [Text(), Text(group.title, ink.bold)]
        for id_, action in group.actions.items():
            keys = " ".join(shown(key) for key in app.keymap.keys(id_))
            line = Text.assemble((f" {keys:<9} ", ink.key), (action.summary, ink.text))
            fits = line.cell_len + len(id_) < _WIDTH
            lines.append(spread(line, Text(id_, ink.muted), _WIDTH) if fits else line)
    return Page("Keys", lines, "rebind them under [console.keys] in config.toml")
