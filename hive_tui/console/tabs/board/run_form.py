"""Running the board with lings of the user's choosing."""

from textual.app import ComposeResult

from hive_tui.console.dialogs.outfit import OutfitForm, outfit
from hive_tui.console.widgets.field import Field


class RunForm(OutfitForm[dict[str, str]]):
    """Its result is what was filled in, for the next run."""

    def __init__(self, last: dict[str, str]) -> None:
        super().__init__("run", "Run the board", "each card in a worktree of its own")
        self._began = last

    def body(self) -> ComposeResult:
        yield Field("At once", self.line("max_slots", "how many lings"))
        if (kinds := self.hive.swarm.kinds).hosts:
            yield Field("Host", self.choice("host", kinds.host_choices))
        yield from self.outfit_fields(permissions=True)

    async def send(self) -> dict[str, str]:
        await self.hive.hub.call("kanban", "run", **outfit(self.values))
        return self.values
