"""The words of one card in a Markdown plan: its title line, and the fields and description under it."""

import re
import textwrap
from collections.abc import Collection, Sequence
from typing import Any

from hive_tui.board.card import PRIORITIES, STATUSES, usual_word
from hive_tui.board.plans.plan import field_named

BOX = re.compile(r"\[ ?([xX✓✔~/-]?) ?\](?:\s+|$|(?=[^\W\d]))")
TASK_LABEL = re.compile(
    r"((?:task|step|card) ?#?\d+(?:\.\d+)*[a-z]?)(?:\*\*)?(?:\s*[:.)–—-]|\s|$)", re.IGNORECASE
)
_LABEL = re.compile(r"(T-?\d+|\d+(?:\.\d+)*(?=[.):]\s)|\d+\.\d+(?=\s+[A-Z]))[.):]?\s")
_FIELD = re.compile(r"\s*(?:[-*+]\s+)?[*_]{0,2}([A-Za-z][A-Za-z _-]{1,11}?)[*_]{0,2} ?:[*_]{0,2}(.*)")
_ASIDE = re.compile(r"[(\[]([^()\[\]]{2,300})[)\]]$")
_NEEDS = re.compile(
    r"(?:depends on|blocked by)\s+(.+)|(?:after|needs)\s+((?:task |step |#)?\d[\d.,&#and ]*)", re.I
)
_BULLET = re.compile(r"(\s*)[-*+]\s+(.*)")
_RULE = re.compile(r"\s*(?:-{3,}|\*{3,})?\s*")
_NOTHING = {"", "none", "nothing", "n/a", "-", "–", "—"}
_TICKS = {"": "todo", "~": "inprogress", "/": "inprogress"}


def field_line(line: str) -> tuple[str, str] | None:
    """A line such as `**Depends on:** Task 1`, as the field's name and its value."""
    found = _FIELD.fullmatch(line)
    name = field_named(found[1]) if found else None
    if not found or name in (None, "title", "description"):
        return None
    value = found[2].strip()
    # These are common words too: "Status: 404 for an unknown id", "After: the page loads at once".
    if name == "status" and usual_word(value.strip("*`. ")) not in STATUSES:
        return None
    if found[1].lower() in ("key", "after", "paths", "state") or (name == "id" and " " in value):
        return None
    return str(name), value


def read_entry(title: str, body: Sequence[str], literal: Collection[int]) -> dict[str, Any]:
    """`literal` holds the indexes of the lines of `body` that are code."""
    fields: dict[str, Any] = {}
    if box := BOX.match(title):
        fields["status"], title = _TICKS.get(box[1], "done"), title[box.end() :]
    prose = _take_fields(body, literal, fields)
    # hive's own export keeps every title as it is.
    fields["title"] = title if fields.get("id", "").startswith("card-") else _bare(title.strip(), fields)
    while prose and _RULE.fullmatch(prose[-1]):
        prose.pop()
    lines = textwrap.dedent("\n".join(prose)).strip("\n").split("\n")
    if all(line.startswith(">") for line in lines):
        lines = [line[1:].removeprefix(" ") for line in lines]
    return {**fields, "description": "\n".join(lines).rstrip() or None}


def _take_fields(body: Sequence[str], literal: Collection[int], fields: dict[str, Any]) -> list[str]:
    prose: list[str] = []
    listing: str | None = None
    depth = 0
    for index, line in enumerate(body):
        found = None if index in literal else field_line(line)
        bullet = _BULLET.fullmatch(line)
        if found:
            _set(fields, *found)
            listing = found[0] if not found[1] and found[0] in ("files", "depends_on") else None
            depth = len(bullet[1]) + 1 if bullet else 0
            if listing == "files":
                prose.append(line)
        elif listing and bullet and len(bullet[1]) >= depth and not BOX.match(bullet[2]):
            _set(fields, listing, bullet[2])
            if listing == "files":  # "Modify: `a.py`, to add the route" says more than the path
                prose.append(line)
        elif line.strip() or not listing or fields[listing]:
            listing = None
            prose.append(line.rstrip())
    return prose


def _set(fields: dict[str, Any], name: str, value: str) -> None:
    word = value.strip("*`. ")
    values = [] if word.lower() in _NOTHING else [value]
    if name == "files":
        paths = [path for each in values for path in re.findall(r"`([^`]+)`", each) or re.split("[,;]", each)]
        fields.setdefault(name, []).extend(
            re.sub(r":[\d-]+$", "", path.strip()) for path in paths if path.strip()
        )
    elif name == "depends_on":
        fields.setdefault(name, []).extend(values)
    elif values and not (name == "status" and fields.get(name) == "done"):
        fields[name] = word


def _bare(title: str, fields: dict[str, Any]) -> str:
    """The title without its number and its asides, which go into `fields`."""
    while (aside := _ASIDE.search(title[-302:])) and (said := _aside(aside[1])):
        for name, value in said:
            _set(fields, name, value)
        title = title[: -len(aside[0])].rstrip()
    title = re.sub(r"^\*\*(.+?)\*\*", r"\1", title)
    if label := TASK_LABEL.match(title) or _LABEL.match(title):
        fields["label"], title = label[1], title[label.end() :].strip() or title
    return re.sub(r"^\*\*(.+?)\*\*", r"\1", title)


def _aside(text: str) -> list[tuple[str, str]]:
    """The fields of `(high; depends on Task 1)`. None, unless all of it is fields."""
    said = []
    for part in re.split(r";|,(?=\s*(?i:priority|depends|files))", text):
        part = part.strip()
        priority = usual_word(part.lower().removesuffix("priority"))
        needs = _NEEDS.fullmatch(part)
        if found := field_line(re.sub(r"(?i)^after:", "needs:", part)):
            said.append(found)
        elif needs:
            said.append(("depends_on", needs[1] or needs[2]))
        elif priority in PRIORITIES:
            said.append(("priority", str(priority)))
        else:
            return []
    return said
