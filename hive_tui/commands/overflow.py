"""Cutting a result that would flood an agent's context, and keeping the rest for it to fetch."""

import json
import secrets
from collections import OrderedDict
from typing import Any

from hive_tui.link.errors import HiveError

RESULT_LIMIT = 48_000
KEPT_RESULTS = 32
_NOTHING = object()


def _size(value: Any) -> int:
    return len(json.dumps(value, ensure_ascii=False))


def split(value: Any, room: int) -> tuple[Any, Any]:
    """The part that fits and the rest, both of the value's own shape. The rest may be `_NOTHING`."""
    if isinstance(value, str):
        taken = max(room, 1)
        while taken > 1 and _size(value[:taken]) > room:
            taken = taken * 3 // 4
        return value[:taken], value[taken:] or _NOTHING
    if isinstance(value, list):
        for index, item in enumerate(value):
            if (size := _size(item) + 2) > room:
                if index:
                    return value[:index], value[index:]
                head, rest = split(item, room)
                return [head], ([] if rest is _NOTHING else [rest]) + value[1:] or _NOTHING
            room -= size
    if isinstance(value, dict):
        heads, rests = {}, {}
        for size, name in sorted((_size(item) + len(name) + 6, name) for name, item in value.items()):
            if size <= room:
                heads[name] = value[name]
            elif room > 0:
                heads[name], rests[name] = split(value[name], room)
            else:
                rests[name] = value[name]
            room -= size
        rests = {name: rest for name, rest in rests.items() if rest is not _NOTHING}
        return {name: heads[name] for name in value if name in heads}, rests or _NOTHING
    return value, _NOTHING


class Overflow:
    def __init__(self) -> None:
        self._rests: OrderedDict[tuple[str, str], dict[str, Any]] = OrderedDict()

    def fit(self, reader: str, result: dict[str, Any]) -> dict[str, Any]:
        if _size(result) <= RESULT_LIMIT:
            return result
        head, rest = split(result, RESULT_LIMIT - 500)
        if rest is _NOTHING:
            return result
        cursor = secrets.token_hex(4)
        self._rests[reader, cursor] = rest
        if len(self._rests) > KEPT_RESULTS:
            self._rests.popitem(last=False)
        how = f"Cut at {RESULT_LIMIT:,} characters. For the rest call this tool with the command `more {cursor}`."
        return {**head, "truncated": how}

    def more(self, reader: str, cursor: str) -> dict[str, Any]:
        if (reader, cursor) not in self._rests:
            raise HiveError("The rest of that result is no longer kept; make the first call again.")
        return self._rests[reader, cursor]
