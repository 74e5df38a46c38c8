"""A ling for the chaos run. At each prompt it shouts, stores and asks, and it notes all that it hears."""

import json
import os
import re
import sys
from pathlib import Path

from hive_tui.link.errors import HiveError
from hive_tui.native.tools import Tools
from hive_tui.native.turns import take_turns


class Worker:
    def __init__(self, diary):
        self._diary = diary
        self._tools = None

    def note(self, kind, value):
        with self._diary.open("a") as diary:
            diary.write(json.dumps([kind, value]) + "\n")

    def call(self, tool, command, job, **params):
        """When its bridge dies it starts another, and does not know whether that call was done."""
        try:
            self._tools = self._tools or Tools()
            result = self._tools.call(tool, {"command": command, **params})
        except (HiveError, OSError) as error:
            self._tools = None
            self.note(
                "unsure" if isinstance(error, OSError) or "bridge" in str(error) else "refused", str(error)
            )
        else:
            self.note("heard", json.dumps(result))
            self.note(command, job)

    def turn(self, prompt):
        self.note("heard", prompt)
        if found := re.search(r"^do (job\d+)$", prompt, re.MULTILINE):
            job = found[1]
            self.note("prompt", job)
            self.call("hivemind", "shout", job, event_type="progress", message=job)
            self.call("memory", "add", job, type="note", content=f"What was learnt in {job}")
            self.call("kanban", "create", job, title=job)
            self.call("hivemind", "ask", job, question=job, timeout_ms=(0, 300, 600_000)[int(job[3:]) % 3])
        return "Done."


if __name__ == "__main__":
    take_turns(Worker(Path(sys.argv[1], os.environ["HIVE_LING"])).turn)
