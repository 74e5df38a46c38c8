"""File patterns as a shell writes them: `*`, `**`, `?`, `[abc]` and `{a,b}`."""

import fnmatch
import re
from collections.abc import Sequence
from pathlib import PurePath

from hive_tui.link.errors import HiveError

MOST_ALTERNATIVES = 256
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")


def alternatives(pattern: str, start: PurePath) -> list[str]:
    """The patterns without braces that it stands for, relative to `start`."""
    if "\0" in pattern:
        raise HiveError("A file pattern cannot hold a NUL; leave it out.")
    waiting, found = [pattern.removeprefix(f"{start}/")], list[str]()
    while waiting:
        if len(waiting) + len(found) > MOST_ALTERNATIVES:
            raise HiveError(f"The braces make over {MOST_ALTERNATIVES} patterns; use `*` for some of them.")
        if braces := _BRACES.search(each := waiting.pop()):
            waiting += [each[: braces.start()] + word + each[braces.end() :] for word in braces[1].split(",")]
        elif PurePath(each).is_absolute() or ".." in PurePath(each).parts:
            raise HiveError("A pattern starts at `path` and cannot leave it; write it as `src/**/*.py`.")
        else:
            found.append(each)
    return found


def fits(path: PurePath, pattern: str) -> bool:
    """As in .gitignore: a pattern with no folder fits at any depth, and one that fits a folder fits all in it."""
    parts = PurePath(pattern).parts
    return _begins(path.parts, parts if "/" in pattern.rstrip("/") else ("**", *parts))


def _begins(names: Sequence[str], parts: Sequence[str]) -> bool:
    reached = {0}
    for part in parts:
        if part == "**":
            reached = set(range(min(reached, default=len(names) + 1), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and fnmatch.fnmatchcase(names[at], part)}
    return bool(reached)
