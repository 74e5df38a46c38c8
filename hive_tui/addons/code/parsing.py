"""Outlines by content hash: from the cache, or else from a child process.

tree-sitter holds the GIL while it parses, so a thread would stall the hub, and a crash in a grammar would end it.
"""

import asyncio
import contextlib
import functools
import importlib.metadata
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from hive_tui.addon import Context, HiveError
from hive_tui.addons.code.files import Source
from hive_tui.addons.code.outline import Outline

_FORMAT = 1  # raise it when a query or `Outline` changes
_WHEELS = ("", "-python", "-javascript", "-typescript", "-go", "-rust")
_BATCH_BYTES = 2_000_000
_KEPT = 50_000
_INSTALL = "in hive's clone, run `scripts/setup code` or `pip install '.[code]'`"


@functools.cache
def _versions() -> str:
    try:
        return "-".join(
            [str(_FORMAT), *(importlib.metadata.version(f"tree-sitter{each}") for each in _WHEELS)]
        )
    except importlib.metadata.PackageNotFoundError as error:
        raise HiveError(
            f"Reading code needs the `code` extra, and {error.name} is missing; {_INSTALL}."
        ) from None


@functools.cache
def _outlines() -> TypeAdapter[Outline]:
    return TypeAdapter(Outline)


class Parser:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._folder = context.cache
        self.parsed = 0

    async def outlines(self, sources: Sequence[Source], anew: bool = False) -> dict[str, Outline]:
        """By digest."""
        await asyncio.to_thread(_versions)
        wanted = {source.digest: source for source in sources if source.language}
        found = {} if anew else await asyncio.to_thread(self._cached, list(wanted))
        waiting = [source for digest, source in wanted.items() if digest not in found]
        while waiting:
            batch, size = list[Source](), 0
            while waiting and size < _BATCH_BYTES:
                batch.append(waiting.pop())
                size += len(batch[-1].text)
            rows = await self._parse(batch)
            found |= await asyncio.to_thread(self._keep, batch, rows)
            self.parsed += len(rows)
            if left := batch[len(rows) :]:
                found[left[0].digest] = Outline(problem="stopped the parser")
                waiting += left[1:]
        if self.parsed:
            await asyncio.to_thread(self._trim)
        return found

    async def _parse(self, batch: list[Source]) -> list[bytes]:
        jobs = await asyncio.to_thread(
            lambda: "\n".join(json.dumps([each.language, each.text]) for each in batch)
        )
        argv = [sys.executable, "-P", "-m", "hive_tui.addons.code.grammars"]
        done = await self._context.run(argv, cwd=Path("/"), stdin=jobs.encode(), timeout=300)
        if not done.output.startswith(b"ready\n"):
            cause = done.errors.strip().rpartition("\n")[2] or f"exit code {done.code}"
            raise HiveError(f"The parser does not start ({cause}); {_INSTALL}.")
        return done.output.split(b"\n")[1:-1]

    def _file(self, digest: str) -> Path:
        return self._folder / f"{digest}-{_versions()}.json"

    def _cached(self, digests: list[str]) -> dict[str, Outline]:
        found = {}
        for digest in digests:
            with contextlib.suppress(OSError, ValidationError):
                found[digest] = _outlines().validate_json(self._file(digest).read_bytes())
        return found

    def _keep(self, batch: list[Source], rows: list[bytes]) -> dict[str, Outline]:
        for source, row in zip(batch, rows, strict=False):
            with contextlib.suppress(OSError):  # a file that is cut short is only parsed again
                self._file(source.digest).write_bytes(row)
        return {
            source.digest: _outlines().validate_json(row) for source, row in zip(batch, rows, strict=False)
        }

    def _trim(self) -> None:
        with contextlib.suppress(OSError):
            files = list(os.scandir(self._folder))
            if len(files) > _KEPT:
                for file in sorted(files, key=lambda file: file.stat().st_mtime)[: -_KEPT * 4 // 5]:
                    Path(file).unlink()
