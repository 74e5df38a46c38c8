"""The top line: the project, the tabs, and how the swarm stands."""

from collections import Counter

from rich.style import Style
from rich.text import Text
from textual import events, getters
from textual.widget import Widget

from hive_tui.console.base import BaseApp
from hive_tui.console.look.lines import clip, money, spread
from hive_tui.console.tabs import TABS


class TopBar(Widget):
    ALLOW_SELECT = False
    hive = getters.app(BaseApp)
    active = next(iter(TABS))

    def on_mount(self) -> None:
        self.hive.changed.subscribe(
            self, lambda news: self.refresh() if news.reloaded or news.has("ling.", "ask.") else None
        )

    def on_click(self, event: events.Click) -> None:
        if id_ := event.style.meta.get("action"):
            self.hive.perform(id_)

    def render(self) -> Text:
        """What matters least is left out first. The waiting count always stays."""
        ink, width = self.hive.ink, self.size.width
        brand = Text.assemble(("⬢ hive ", ink.key))
        name = "all projects" if self.hive.swarm.everywhere else self.hive.swarm.project.name
        project = Text.assemble((clip(name, 24) + " ", ink.text + Style(meta={"action": "app.projects"})))
        tabs, totals, alerts = self._tabs(), self._totals(), self._alerts()
        for left, right in (
            ([brand, project, " ", tabs], [*totals, *alerts]),
            ([brand, project, tabs], alerts),
            ([brand, tabs], alerts),
            ([brand, self._tabs(short=True)], alerts),
        ):
            start, end = Text.assemble(*left), Text("  ").join(right)
            if start.cell_len + end.cell_len < width:
                break
        return spread(start, end, width)

    def _tabs(self, *, short: bool = False) -> Text:
        ink, line = self.hive.ink, Text()
        for name, tab in TABS.items():
            id_, active = f"tab.{name}", self.active == name
            label = Text.assemble(
                (f" {self.hive.keymap.label(id_)} ", ink.key if active else ink.muted),
                (f"{tab.title} " if active or not short else "", ink.bold if active else ink.muted),
            )
            label.stylize(Style(meta={"action": id_}) + (ink.selected if active else None))
            line.append(label)
        return line

    def _totals(self) -> list[Text]:
        ink, lings = self.hive.ink, self.hive.swarm.here()
        states = Counter(ling.state for ling in lings)
        totals = [
            Text.assemble(ink.mark(state), (f" {states[state]} {state}", ink.muted))
            for state in ("working", "idle", "blocked", "lost")
            if states[state]
        ]
        costs = [ling.cost_usd for ling in lings if ling.cost_usd is not None]
        return [*totals, Text(money(sum(costs)), ink.muted)] if costs else totals

    def _alerts(self) -> list[Text]:
        ink, alerts = self.hive.ink, []
        if self.hive.hub.trouble:
            alerts.append(Text(" no hub ", ink.alarm))
        if waiting := len(self.hive.swarm.asks):
            alerts.append(Text(f" ◆ {waiting} waiting ", ink.badge + Style(meta={"action": "app.asks"})))
        return alerts
