"""The wall: every ling's live pane in a grid, with its state in the border."""

from collections.abc import Hashable
from math import ceil

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.geometry import Region, Size
from textual.strip import Strip

from hive_tui.console.actions import Action, Group
from hive_tui.console.look.lines import age, clip, strip
from hive_tui.console.records import Ling
from hive_tui.console.swarm import News
from hive_tui.console.tabs.ling_tab import LingTab
from hive_tui.console.widgets.panes import PaneWatch
from hive_tui.console.widgets.rows import Rows
from hive_tui.console.widgets.welcome import welcome

WALL = Group(
    "wall",
    "The wall",
    Action("right", "right,l", "Move right", runs="sideways(1)"),
    Action("left", "left,h", "Move left", runs="sideways(-1)"),
    Action("back", "escape", "Back to the Swarm tab", "back"),
    order=35,
)
_SMALLEST = Size(38, 7)


def grid(count: int, space: Size) -> tuple[int, int]:
    """Columns, and a tile's height: all in view if they can be, and shaped like a terminal."""
    most_columns, most_rows = max(1, space.width // _SMALLEST.width), max(1, space.height // _SMALLEST.height)

    def roominess(columns: int) -> float:
        return min(space.width / columns / 3.6, space.height / ceil(count / columns))

    fitting = [columns for columns in range(1, most_columns + 1) if ceil(count / columns) <= most_rows]
    columns = max(fitting, key=roominess) if fitting and count else most_columns
    return columns, max(3, space.height // max(1, min(most_rows, ceil(count / columns))))


class Tiles(Rows[tuple[Ling, ...]]):
    """Each item is a row of tiles."""

    BINDINGS = WALL.bindings()
    column, _columns = 0, 1

    def on_mount(self) -> None:
        self._watch = PaneWatch(self.hive, self, self._in_view, pause=0.4)
        self.set_interval(1, self.refresh)

    @property
    def ling(self) -> Ling | None:
        return row[min(self.column, len(row) - 1)] if (row := self.current) else None

    @on(events.Resize)
    def arrange_tiles(self) -> None:
        # Tiles keep their places as states change: on a wall, the eye finds a ling by where it is.
        lings = sorted(self.hive.swarm.here(), key=lambda ling: (not ling.alive, ling.created))
        selected = self.ling
        self._columns, self.ROW_HEIGHT = grid(len(lings), self.size)
        self.show([tuple(lings[at : at + self._columns]) for at in range(0, len(lings), self._columns)])
        if selected:
            self.go_to(selected.agent_id, reveal=False)
        self.refresh_bindings()

    def go_to(self, agent_id: str, *, reveal: bool = True) -> None:
        for at, row in enumerate(self.items):
            for column, ling in enumerate(row):
                if ling.agent_id == agent_id:
                    self.column = column
                    if reveal or at != self.cursor:
                        self.move_to(at)
        self.refresh()

    def key(self, item: tuple[Ling, ...]) -> Hashable:
        return item[0].agent_id

    def empty(self) -> Text:
        return welcome(self.hive, self.size.height)

    def _in_view(self) -> list[Ling]:
        top = self.scroll_offset.y
        rows = self.items[top // self.ROW_HEIGHT : ceil((top + self.size.height) / self.ROW_HEIGHT)]
        return [ling for row in rows for ling in row]

    def action_sideways(self, step: int) -> None:
        lings = [ling for row in self.items for ling in row]
        if self.ling:
            self.go_to(lings[max(0, min(lings.index(self.ling) + step, len(lings) - 1))].agent_id)
            self.refresh_bindings()

    def action_back(self) -> None:
        self.hive.go("swarm", self.ling.agent_id if self.ling else None)

    def on_click(self, event: events.Click) -> None:
        self.column = event.x * self._columns // max(1, self.size.width)
        self.refresh()
        self.refresh_bindings()

    def render_lines(self, crop: Region) -> list[Strip]:
        self._strips: dict[str, list[Strip]] = {}
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        at, part = divmod(y + self.scroll_offset.y, self.ROW_HEIGHT)
        if at >= len(self.items):
            return super().render_line(y)
        total = self.scrollable_content_region.width
        for column, ling in enumerate(self.items[at]):
            if ling.agent_id not in self._strips:
                width = total * (column + 1) // self._columns - total * column // self._columns
                self._strips[ling.agent_id] = self._tile(ling, width)
        joined = Strip.join(self._strips[ling.agent_id][part] for ling in self.items[at])
        return joined.adjust_cell_length(total, self._base)

    def _tile(self, ling: Ling, width: int) -> list[Strip]:
        ink, chosen, inner = self.hive.ink, ling is self.ling, self.ROW_HEIGHT - 2
        edge = ink.mark(ling.state)[1] if ling.needs_you else ink.text if chosen else ink.border
        flat, side, *corners = "━┃┏┓┗┛" if chosen else "─│╭╮╰╯"

        def rule(left: str, start: Text, end: Text, right: str) -> Strip:
            fill = flat * (width - 4 - start.cell_len - end.cell_len)
            line = Text.assemble((left + flat, edge), start, (fill, edge), end, (flat + right, edge))
            return strip(line, width, self._base)

        state = Text.assemble(" ", ink.tag(ling.state), (f" {age(ling.created)} ", ink.muted))
        name = Text(f" {clip(ling.name, width - state.cell_len - 7)} ", ink.badge if chosen else ink.bold)
        task = Text(f" {clip(ling.task, width - 6)} " if ling.task else "", ink.muted)
        lines = (self._watch.lines(ling.agent_id) or [])[-inner:]
        left, right = (strip(Text(text, edge), 2, self._base) for text in (f"{side} ", f" {side}"))
        body = [
            Strip.join([left, strip(line, width - 4, self._base), right])
            for line in lines + [Text()] * (inner - len(lines))
        ]
        return [rule(corners[0], name, state, corners[1]), *body, rule(corners[2], task, Text(), corners[3])]


class WallTab(LingTab):
    NAME, TITLE, KEY = "wall", "Wall", "w"

    def compose(self) -> ComposeResult:
        self.tiles = Tiles()
        yield self.tiles

    @property
    def ling(self) -> Ling | None:
        return self.tiles.ling

    async def load(self) -> None:
        self.tiles.arrange_tiles()

    def heard(self, news: News) -> None:
        if news.has("ling."):
            self.tiles.arrange_tiles()

    async def reveal(self, target: str) -> None:
        self.tiles.go_to(target)

    @on(Rows.Moved)
    def _moved(self) -> None:
        self.refresh_bindings()

    @on(Rows.Chosen)
    def _chosen(self) -> None:
        self.hive.perform("ling.attach")
