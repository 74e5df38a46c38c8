"""What a console with no lings says."""

from rich.text import Text

from hive_tui.console.base import BaseApp

_COMB = "⬡ ⬢\n⬢ ⬢ ⬡\n⬡ ⬢\n\n"


def welcome(app: BaseApp, height: int) -> Text:
    if app.swarm.here() or not app.swarm.loaded:
        return Text()
    if not app.swarm.kinds.likely:
        way_on = (
            "No coding agent is installed here.\n\n{app.spawn} starts a ling on Ollama, or a shell.\n"
            "`hive demo` shows a swarm at work."
        )
    else:
        way_on = "A ling is an agent in its own pane.\n\n{app.spawn} starts one. {app.help} shows the keys."
    comb = _COMB if height >= 11 else ""
    return Text.assemble((comb, app.ink.accent), ("The hive is quiet\n", app.ink.bold), app.hint(way_on))
