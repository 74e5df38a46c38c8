"""Spawning puppets (see puppet.py) and reading their diaries."""

import json
import shlex
import sys
from pathlib import Path

from tests.rig.waiting import until


class Puppets:
    def __init__(self, user):
        self._user = user
        self._diaries = user.root / "diaries"
        self._diaries.mkdir(exist_ok=True)
        program = [sys.executable, "-P", str(Path(__file__).with_name("puppet.py")), str(self._diaries)]
        user.script("hive-scripted", f"exec {shlex.join(program)}")

    def spawn(self, name, **params):
        return self._user.spawn(name, agent="scripted", **params)

    def prompts(self, name, count=0):
        """All that it has been told, once that is at least `count` prompts."""
        return self._noted(name, "prompt", count)

    def results(self, name, count=0):
        return self._noted(name, "result", count)

    def _noted(self, name, kind, count):
        diary = self._diaries / self._user.ling(name)["agent_id"]

        def read():
            rows = diary.read_text().split("\n")[:-1] if diary.exists() else []
            return [value for noted, value in map(json.loads, rows) if noted == kind]

        until(
            lambda: len(read()) >= count,
            60,
            lambda: f"{read()}\n{self._user.ling(name)}\n{self._user.screen(name)}",
        )
        return read()
