"""Passing the hub's notices on to the console's terminal."""

import os

from hive_tui.console.base import BaseApp
from hive_tui.console.swarm import News
from hive_tui.core.alerts import BELL, notification


def alert(app: BaseApp, news: News) -> None:
    for event in news.events:
        notice = event.data
        if event.kind == "notice.failed":
            app.complain(notice["problem"])
        # While the user is attached, the hub writes to this terminal itself.
        elif event.kind == "notice.sent" and not app.attached:
            term = "" if app.is_web else os.environ.get("TERM", "")
            shown = notification(notice["title"], notice["body"], term)
            app.write_codes(BELL * notice["bell"] + shown * notice["terminal"])
