"""The selected ling's live pane; with no ling, a welcome."""

from rich.text import Text
from textual import getters
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from hive_tui.console.base import BaseApp
from hive_tui.console.look.lines import centred, strip
from hive_tui.console.records import Ling
from hive_tui.console.widgets.panel import entitle
from hive_tui.console.widgets.panes import PaneWatch
from hive_tui.console.widgets.welcome import welcome


class Pane(Widget):
    ALLOW_SELECT = False
    hive = getters.app(BaseApp)
    ling: Ling | None = None

    def on_mount(self) -> None:
        self._watch = PaneWatch(self.hive, self, lambda: [self.ling] if self.ling else [], pause=0.2)

    def follow(self, ling: Ling | None) -> None:
        if ling != self.ling or ling is None:
            self.ling = ling
            self._watch.hurry()
            self.refresh()
        if ling is None:
            entitle(self, "Pane")
            return
        about = " · ".join(filter(None, [ling.agent, ling.role, ling.model, ling.branch]))
        tokens = f"{ling.tokens:,} tokens" if ling.tokens else None
        ended = None if ling.exit_code is None or ling.alive else f"exit code {ling.exit_code}"
        entitle(self, ling.name, about, below=" · ".join(filter(None, [ended or ling.reason, tokens])))

    def render_lines(self, crop: Region) -> list[Strip]:
        width, height = self.size
        if self.ling is None:
            self._lines = centred(welcome(self.hive, height), width, height)
        elif self.ling.state == "lost":
            lost = self.hive.hint("Its pane is gone, as after a reboot.\n{ling.resume} resumes it.")
            self._lines = centred(lost, width, height)
        else:
            self._lines = (self._watch.lines(self.ling.agent_id) or [])[-height:]
        self._base = self.rich_style
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        return strip(self._lines[y] if y < len(self._lines) else Text(), self.size.width, self._base)
