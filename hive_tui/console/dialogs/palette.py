"""The palette: run any action by its name, or jump to any ling, card or entry."""

import asyncio
from collections.abc import Sequence
from functools import partial

from hive_tui.console.actions import table
from hive_tui.console.base import BaseApp
from hive_tui.console.dialogs.picker import Picker
from hive_tui.console.picks import Pick
from hive_tui.console.tabs.tab import Tab
from hive_tui.link.errors import HiveError


def palette(app: BaseApp, tabs: Sequence[type[Tab]]) -> Picker:
    live = {active.binding.id for active in app.screen.active_bindings.values() if active.enabled}
    picks = [
        Pick(action.summary, partial(app.perform, id_), hint=app.keymap.label(id_))
        for id_, action in table().items()
        if id_ in live and id_ != "app.palette" and not id_.startswith("list.")
    ]

    async def find(tab: type[Tab], query: str) -> list[Pick]:
        try:
            return await tab.find(app, query)
        except HiveError:
            return []  # the tab itself says why, and the others' finds still count

    async def search(query: str) -> list[Pick]:
        found = await asyncio.gather(*(find(tab, query) for tab in tabs)) if query.strip() else []
        return [pick for some in found for pick in some]

    return Picker("Palette", picks, placeholder="An action, a ling, a card or an entry", search=search)
