"""The tabs, in the order of the header. Each is imported when it is first shown."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from hive_tui.console.tabs.tab import Tab


class Heading(NamedTuple):
    title: str
    key: str
    place: str

    def load(self) -> "type[Tab]":
        tab: type[Tab] = resolve_name(f"{__name__}.{self.place}")
        return tab


TABS = {
    "swarm": Heading("Swarm", "1", "swarm.tab:SwarmTab"),
    "board": Heading("Board", "2", "board.tab:BoardTab"),
    "memory": Heading("Memory", "3", "memory.tab:MemoryTab"),
    "library": Heading("Library", "4", "library.tab:LibraryTab"),
    "agora": Heading("Agora", "5", "agora.tab:AgoraTab"),
    "wall": Heading("Wall", "w", "wall:WallTab"),
}
