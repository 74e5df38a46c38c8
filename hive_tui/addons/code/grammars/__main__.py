"""The parser's process: a line of `[language, source]` in, a line of outline out."""

import functools
import json
import signal
import sys
from collections.abc import Callable

from hive_tui.addons.code.grammars.go import go
from hive_tui.addons.code.grammars.grammar import Grammar
from hive_tui.addons.code.grammars.javascript import javascript, typescript
from hive_tui.addons.code.grammars.python import python
from hive_tui.addons.code.grammars.rust import rust
from hive_tui.addons.code.outline import Language

_SECONDS_A_FILE = 20
_GRAMMARS: dict[Language, Callable[[], Grammar]] = {
    "python": python,
    "javascript": javascript,
    "typescript": typescript,
    "tsx": lambda: typescript(tsx=True),
    "go": go,
    "rust": rust,
}


def main() -> None:
    jobs = [json.loads(line) for line in sys.stdin.buffer]
    grammars = {language: _GRAMMARS[language]() for language in {language for language, _ in jobs}}
    say = functools.partial(print, flush=True)
    say("ready")  # from here on, a crash is the fault of one file and not of the install
    for language, source in jobs:
        signal.alarm(_SECONDS_A_FILE)  # unhandled, so it ends the process even inside the grammar's C
        say(json.dumps(grammars[language].outline(source), default=vars))


main()
