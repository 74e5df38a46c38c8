"""Changing one value in JSON text while every other byte stays: layout, order, escapes and comments."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

Key = str | int

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\]++|\\.)*+"|(//[^\r\n]*|/\*.*?\*/)', re.DOTALL)
_GAP = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


@dataclass(frozen=True)
class _Member:
    key: Key
    start: int
    value: int
    end: int


def load(text: str) -> Any:
    return json.loads(_without_comments(text))


def put(text: str, keys: Sequence[Key], value: Any) -> str:
    """Set the value, adding what is missing on the way to it. An index past a list's end appends."""
    bare = _without_comments(text)
    opening = _skip(bare, 0)
    for depth, key in enumerate(keys):
        members = _members(bare, opening)
        found = _last(members, key)
        if found is None:
            for inner in reversed(keys[depth + 1 :]):
                value = {inner: value} if isinstance(inner, str) else [value]
            return _append(text, bare, opening, members, key, value)
        opening = found.value
    assert found is not None
    return text[: found.value] + _written(value, bare, _indent(bare, found.start)) + text[found.end :]


def drop(text: str, keys: Sequence[Key]) -> str:
    """Take out a value that is there, with the comma and the line that were its own."""
    bare = _without_comments(text)
    opening = _skip(bare, 0)
    for key in keys:
        members = _members(bare, opening)
        found = _last(members, key)
        assert found is not None
        container, opening = opening, found.value
    assert found is not None
    head, tail = text[: found.start], text[found.end :]
    if found is not members[-1]:
        comma = bare.index(",", found.end) - found.end
        return head + (tail[:comma] + tail[comma + 1 :]).lstrip()
    # A line comment just above must keep the line break that ends it.
    if (
        "\n" in tail[: len(tail) - len(tail.lstrip())]
        or head.rstrip() == head[: len(bare[: found.start].rstrip())]
    ):
        head = head.rstrip()
    if len(members) > 1:
        comma = bare.index(",", members[-2].end)
        return head[:comma] + head[comma + 1 :] + tail
    return head + (tail.lstrip() if len(head) == container + 1 else tail)


def _without_comments(text: str) -> str:
    """Blanks in their place, so that offsets and line numbers still hold."""
    return _STRING_OR_COMMENT.sub(lambda match: re.sub(r"\S", " ", match[0]) if match[1] else match[0], text)


def _skip(bare: str, at: int) -> int:
    gap = _GAP.match(bare, at)
    return gap.end() if gap else at


def _members(bare: str, opening: int) -> list[_Member]:
    members: list[_Member] = []
    at = _skip(bare, opening + 1)
    while bare[at] not in "]}":
        key, after_key = _DECODER.raw_decode(bare, at) if bare[opening] == "{" else (len(members), at)
        value = _skip(bare, after_key)
        members.append(_Member(key, at, value, _DECODER.raw_decode(bare, value)[1]))
        at = _skip(bare, members[-1].end)
    return members


def _last(members: list[_Member], key: Key) -> _Member | None:
    """Of two equal keys, a JSON reader takes the last."""
    return next((member for member in reversed(members) if member.key == key), None)


def _append(text: str, bare: str, opening: int, members: list[_Member], key: Key, value: Any) -> str:
    label = f"{json.dumps(key, ensure_ascii=False)}: " if isinstance(key, str) else ""
    end = members[-1].end if members else opening + 1
    closing = _skip(bare, end)
    after_comments = len(text[:closing].rstrip())
    outer = _indent(bare, opening, anywhere=True) or ""
    indent = _indent(bare, members[-1].start) if members else outer + _unit(bare)
    if indent is None:
        return f"{text[:end]}, {label}{_written(value, bare, None)}{text[end:]}"
    newline = _newline(bare)
    member = newline + indent + label + _written(value, bare, indent)
    rest = text[after_comments:] if members or after_comments < closing else newline + outer + text[closing:]
    return text[:end] + ("," if members else "") + text[end:after_comments] + member + rest


def _indent(bare: str, at: int, anywhere: bool = False) -> str | None:
    """The white space that starts this line; None if something else comes before `at`, unless `anywhere`."""
    line = bare[bare.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip())] if anywhere or not line.strip() else None


def _unit(bare: str) -> str:
    first = re.search(r'\n([ \t]+)"', bare)
    return first[1] if first else "  "


def _newline(bare: str) -> str:
    return "\r\n" if "\r\n" in bare else "\n"


def _written(value: Any, bare: str, indent: str | None) -> str:
    if indent is None:
        return json.dumps(value, ensure_ascii=False)
    return json.dumps(value, ensure_ascii=False, indent=_unit(bare)).replace("\n", _newline(bare) + indent)
