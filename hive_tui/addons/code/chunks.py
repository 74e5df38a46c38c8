"""Cutting a file into what `find` answers with: a definition with its comments, or a run of other lines."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

from hive_tui.addon import Hit, Text
from hive_tui.addons.code.files import Source
from hive_tui.addons.code.outline import Outline, Symbol

_LONGEST = 60
_LEADS_IN = ("#", "//", "/*", "*", "@")


@dataclass(frozen=True)
class Found:
    path: str
    line: int
    end_line: int
    symbol: str | None
    score: float
    excerpt: str


@dataclass(frozen=True)
class Chunk:
    path: str
    line: int
    symbol: Symbol | None
    text: Text
    """Its key has no line number, so a chunk that only moves is not indexed again, nor one in another worktree."""

    def found(self, hit: Hit) -> Found:
        body = self.text.body
        line = self.line + body.count("\n", 0, max(body.find(hit.passage), 0))
        name = self.symbol.name if self.symbol else None
        return Found(self.path, line, line + hit.passage.count("\n"), name, hit.score, hit.passage)


def chunks(source: Source, outline: Outline) -> Iterator[Chunk]:
    lines = source.text.split("\n")
    owners: list[Symbol | None] = [None] * len(lines)
    for symbol in outline.symbols:  # outer ones come first, and inner ones take their lines from them
        if symbol.kind != "variable":
            start, end = symbol.line - 1, min(symbol.end_line, len(lines))
            outer = owners[start]
            while start and owners[start - 1] is outer and lines[start - 1].lstrip().startswith(_LEADS_IN):
                start -= 1
            owners[start:end] = [symbol] * (end - start)
    start = 0
    for end in range(1, len(lines) + 1):
        owner = owners[start]
        if end == len(lines) or owners[end] is not owner or _pauses(lines, start, end, owner):
            body = "\n".join(lines[start:end]).rstrip()
            if any(map(str.isalnum, body)):
                title = f"{source.path} {owner.name if owner else ''}".strip()
                key = hashlib.blake2b(f"{title}\0{body}".encode(), digest_size=12).hexdigest()
                yield Chunk(source.path, start + 1, owner, Text(key, body, title))
            start = end


def _pauses(lines: list[str], start: int, end: int, owner: Symbol | None) -> bool:
    """Outside definitions a chunk ends before an unindented paragraph, which in most languages starts one."""
    if owner:
        return False
    return end - start >= _LONGEST or (
        end - start > 3 and not lines[end - 1].strip() and lines[end][:1] > " "
    )
