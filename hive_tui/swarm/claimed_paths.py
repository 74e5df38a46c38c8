"""Whether two claims touch the same file. A claim is a file, a folder, or a pattern with * and ?."""

import fnmatch
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import Generic, TypeVar

from hive_tui.core.caller import LOCAL
from hive_tui.core.text import plain
from hive_tui.swarm.ling import Ling

T = TypeVar("T")
_WILD = re.compile(r"[*?]")


def full_path(ling: Ling, name: str) -> str:
    """One spelling for each file. A relative name is taken from the ling's directory."""
    path = str(PurePosixPath(ling.cwd, plain(name).strip()))
    return os.path.realpath(path) if ling.host == LOCAL else os.path.normpath(path)


class PathIndex(Generic[T]):
    def __init__(self, entries: Iterable[tuple[str, T]]) -> None:
        self._at: dict[str, list[tuple[str, T]]] = defaultdict(list)
        self._below: dict[str, list[tuple[str, T]]] = defaultdict(list)
        for entry in entries:
            fixed, *above = _lineage(entry[0])
            self._at[fixed].append(entry)
            for folder in above:
                self._below[folder].append(entry)

    def touching(self, path: str) -> Iterator[T]:
        lineage = _lineage(path)
        near = [entry for place in lineage for entry in self._at.get(place, ())]
        return (value for other, value in near + self._below.get(lineage[0], []) if _overlap(path, other))


def _lineage(path: str) -> list[str]:
    """The part before any wildcard, then each folder above it."""
    wild = _WILD.search(path)
    fixed = PurePosixPath(path[: wild.start()].rpartition("/")[0] or "/" if wild else path)
    return [str(fixed), *map(str, fixed.parents)]


def _overlap(one: str, other: str) -> bool:
    """For claims of which one's fixed part lies in the other's. Two such patterns are taken to overlap."""
    if bool(_WILD.search(one)) == bool(_WILD.search(other)):
        return True
    pattern, path = (one, other) if _WILD.search(one) else (other, one)
    # Brackets are part of many real names, such as [id].tsx.
    literal = pattern.replace("[", "[[]").replace("**/", "*")
    return path in _lineage(pattern) or any(fnmatch.fnmatchcase(each, literal) for each in _lineage(path))
