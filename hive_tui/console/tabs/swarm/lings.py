"""The list of lings."""

from collections.abc import Hashable
from itertools import groupby
from math import ceil

from rich.text import Text

from hive_tui.console.look.ink import Ink
from hive_tui.console.look.lines import age, clip, money, spread
from hive_tui.console.records import Ling
from hive_tui.console.tabs.swarm.sieve import Sieve
from hive_tui.console.tree import Twig, grow
from hive_tui.console.widgets.panel import entitle
from hive_tui.console.widgets.rows import Rows

_BARS = "▁▂▃▄▅▆▇"


class LingList(Rows[Twig]):
    ROW_HEIGHT = 2
    sieve = Sieve("")
    _costs = False

    def update(self) -> None:
        everyone = self.hive.swarm.here()
        lings = [ling for ling in everyone if self._passes(ling)] if self.sieve else everyone
        if self._costs != any(ling.cost_usd is not None for ling in lings):
            self._costs = not self._costs
            self.refresh()
        self.show(grow(lings))
        count = f"{len(lings)} of {len(everyone)}" if self.sieve else str(len(lings) or "")
        entitle(self, "Lings", count, below=self.sieve.label)

    def _passes(self, ling: Ling) -> bool:
        return self.sieve.passes(ling.name, ling.state, ling.agent, ling.task or "", ling.branch or "")

    def key(self, item: Twig) -> Hashable:
        return item.ling.agent_id

    def draw(self, item: Twig, width: int) -> list[Text]:
        ink, ling, swarm = self.hive.ink, item.ling, self.hive.swarm
        glyph, colour = ink.mark(ling.state)
        name = Text.assemble(
            (item.stem, ink.muted),
            (f"{glyph} ", colour),
            (clip(ling.name, width), ink.bold if ling.alive else ink.muted),
        )
        if swarm.everywhere:
            name.append(f" {clip(swarm.project_name(ling.project), 20)}", ink.muted)
        if ling.attention:
            name.append(" !", ink.key)
        if ling.queued:
            name.append(f" +{ling.queued}", ink.yellow)
        figures = Text.assemble(
            sparkline(swarm.activity(ling.agent_id), ink).append(" ") if width >= 46 else "",
            (ling.state.ljust(8 if width >= 40 else 0), colour),
            (f" {age(ling.created):>3}", ink.muted),
            (f" {money(ling.cost_usd):>6}" if self._costs else "", ink.muted),
        )
        stuck = ling.reason if ling.state == "blocked" else None
        notice = Text(clip(stuck or ling.attention or "", width), ink.red if stuck else ink.yellow)
        about = clip(ling.task or ling.reason or ling.agent, width)
        task = Text.assemble((item.under, ink.muted), notice or (about, ink.muted))
        branch = Text(clip(ling.branch or "", width // 3), ink.blue)
        return [spread(name, figures, width), spread(task, branch, width)]

    def empty(self) -> Text:
        if self.sieve:
            return self.hive.hint("No ling matches.\n{swarm.unfilter} clears the filter.")
        return self.hive.hint("No lings yet.\n{app.spawn} starts one.")


def sparkline(counts: list[int], ink: Ink) -> Text:
    line, top = Text(), max(*counts, 4)
    for stirred, run in groupby(counts, bool) if any(counts) else ():
        bars = "".join(_BARS[ceil(count * (len(_BARS) - 1) / top)] for count in run)
        line.append(bars, ink.cyan if stirred else ink.border)
    return line
