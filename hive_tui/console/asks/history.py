"""Searching past asks."""

from functools import partial

from rich.text import Text

from hive_tui.console.asks import wording
from hive_tui.console.base import BaseApp
from hive_tui.console.dialogs.page import Page
from hive_tui.console.dialogs.picker import Pick, Picker
from hive_tui.console.look.lines import age
from hive_tui.console.look.prose import markdown
from hive_tui.console.records import Ask


def history_picker(app: BaseApp) -> Picker:
    def read(ask: Ask) -> None:
        ink = app.ink
        lines = [*wording.question(ask, ink), Text(), ink.tag(ask.status), *markdown(ask.outcome, ink)]
        where = f"{app.swarm.project_name(ask.project)} · {age(ask.created)} ago"
        app.push_screen(Page(ask.agent_name, lines, where))

    async def search(query: str) -> list[Pick]:
        asks = [Ask(**row) for row in (await app.hub.call("hivemind", "history", query=query))["asks"]]
        return [
            Pick(
                ask.agent_name,
                partial(read, ask),
                f"{ask.question} {ask.detail or ''}",
                ask.decision or ask.status,
            )
            for ask in asks
        ]

    return Picker("Past asks", placeholder="Words from the question or its answer", search=search)
