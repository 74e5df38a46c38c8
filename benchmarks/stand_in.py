"""An agent with no model, which notes when it starts and when each line reaches it."""

import time
from collections.abc import Callable

from tests.rig.user import User

# The peer knows it by this name, and reads its state from these two prompts.
PROGRAM = "mock_cli"
_SCRIPT = """#!/bin/bash
note() { echo "$EPOCHREALTIME $1" >>~/arrivals; }
note started
while printf '❯ ' && read -r line; do
  [[ $line == *stay-busy* ]] && printf '\\nbusy\\n' && exec sleep 3600
  [[ $line =~ mark[0-9]+ ]] && marked=$BASH_REMATCH
  # The peer adds a last line of its own, and only that one is completed by its Enter.
  [[ $marked && ( $line == *"$LAST_LINE"* ) ]] && note "$marked" && marked=
  echo '> MOCK: read'
done
"""


class StandIn:
    def __init__(self, user: User, last_line: str = "") -> None:
        user.script(PROGRAM, _SCRIPT.replace("$LAST_LINE", last_line))
        self._log = user.root / "home/arrivals"
        self._log.write_text("")

    def delay(self, word: str, cause: Callable[[], object]) -> float:
        """Milliseconds from calling `cause` to the agent's next note of this word."""
        earlier, began = len(self._noted(word)), time.time()
        cause()
        while len(noted := self._noted(word)) == earlier:
            if time.time() - began > 60:
                raise SystemExit(f"The agent never noted `{word}`.")
            time.sleep(0.01)
        return (noted[earlier] - began) * 1000

    def _noted(self, word: str) -> list[float]:
        return [float(at) for at, what in map(str.split, self._log.read_text().splitlines()) if what == word]
