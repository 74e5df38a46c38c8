"""Changing one value in TOML text while the rest stays, comments included."""

import re
import tomllib
from collections.abc import Sequence
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

_HEADER = re.compile(r"^[ \t]*\[.*\][ \t]*(?:#.*)?\r?$", re.MULTILINE)
_TRAILING_COMMENTS = re.compile(r"(?:^[ \t]*(?:#.*+)?\r?(?:\n|\Z))*\Z", re.MULTILINE)


def put(text: str, keys: Sequence[Any], value: Any) -> str:
    """A new table goes at the end of the text, where `drop` can take it away without a trace."""
    newline = "\r\n" if "\r\n" in text else "\n"
    document = tomlkit.parse(text)
    parent: Any = document
    for key in keys[:-1]:
        parent = parent.get(key, {})
    is_new = keys[-1] not in parent
    for header in re.finditer(rf"(?m){_opening(keys[:-1])}\].*\n", text) if is_new and len(keys) > 2 else ():
        # tomlkit would put it last, below the comments that introduce the next table.
        if _is_whole(text[: header.start()]):
            line = f"{keys[-1]} = {_inline(value).as_string()}{newline}"
            return text[: header.end()] + line + text[header.end() :]
    if is_new and len(keys) == 2 and not isinstance(parent, InlineTable):
        lines = [
            f"[{'.'.join(keys)}]",
            *(f"{key} = {_inline(inner).as_string()}" for key, inner in value.items()),
        ]
        return text + (newline if text else "") + newline.join(lines) + newline
    parent[keys[-1]] = _inline(value)
    return re.sub(r"\r?\n", newline, document.as_string()) if newline == "\r\n" else document.as_string()


def drop(text: str, keys: Sequence[Any]) -> str:
    """tomlkit counts the comments above the next table as this one's, so sections are cut from the text."""
    document = tomlkit.parse(text)
    parent: Any = document
    for key in keys[:-1]:
        parent = parent[key]
    del parent[keys[-1]]
    cut = _without_sections(text, keys)
    try:
        right = _meaning(cut, keys[0]) == _meaning(document.as_string(), keys[0])
    except tomllib.TOMLDecodeError:
        right = False
    return cut if right else document.as_string()  # Written inline or with dotted keys, it has no section.


def _without_sections(text: str, keys: Sequence[str]) -> str:
    headers = list(_HEADER.finditer(text))
    ends = [header.start() for header in headers[1:]] + [len(text)]
    for header, end in reversed(list(zip(headers, ends, strict=False))):
        if re.match(rf"{_opening(keys)}[.\]]", header[0]):
            kept = _TRAILING_COMMENTS.search(text, header.end(), end)
            above = text[: header.start()]
            below = text[kept.start() if kept else end :]
            if not below or re.search(r"\n\r?\n\Z", above):
                above = above.removesuffix("\n").removesuffix("\r")
            text = above + below
    return text


def _opening(keys: Sequence[str]) -> str:
    """A pattern for a section's header, as far as these keys."""
    name = r"\s*\.\s*".join(rf"""["']?{re.escape(key)}["']?""" for key in keys)
    return rf"^[ \t]*\[\s*{name}\s*"


def _is_whole(start: str) -> bool:
    """If not, what looks like a header after it is a line of a long string."""
    try:
        tomllib.loads(start)
    except tomllib.TOMLDecodeError:
        return False
    return True


def _meaning(text: str, top: str) -> dict[str, Any]:
    return {top: {}} | tomllib.loads(text)


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return tomlkit.item(value)
    table = tomlkit.inline_table()
    table.update({key: _inline(inner) for key, inner in value.items()})
    return table
