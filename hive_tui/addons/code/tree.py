"""A checkout as it is now. Each call looks at the disk again, and works only on what has changed."""

import asyncio
import functools
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from hive_tui.addon import Context, HiveError, Ranking
from hive_tui.addons.code import files
from hive_tui.addons.code.chunks import Chunk, chunks
from hive_tui.addons.code.files import Source
from hive_tui.addons.code.outline import PARSED, Outline, Symbol
from hive_tui.addons.code.parsing import Parser

_CHECKOUTS_KEPT = 32


@dataclass(frozen=True)
class File:
    source: Source
    outline: Outline
    chunks: list[Chunk]


@dataclass(frozen=True, eq=False)
class Tree:
    root: Path
    files: Mapping[str, File]
    chunks: Mapping[str, Chunk]

    def locate(self, given: str, directory: Path) -> str:
        """A path is taken from the root, as answers give it, or else from the caller's directory."""
        for base in (self.root, directory):
            path = Path(os.path.realpath(base / given.replace("\0", "\ufffd")))
            if path == self.root:
                return ""
            if path.is_relative_to(self.root) and self.under(at := path.relative_to(self.root).as_posix()):
                return at
        raise HiveError(
            f"There is no code at `{given[:200]}` in {self.root}; `code structure` shows what there is."
        )

    def under(self, at: str) -> list[str]:
        return [path for path in self.files if at in ("", path) or path.startswith(f"{at}/")]

    def with_deleted(self, changed: list[str]) -> "Tree":
        """With empty files where deleted ones were, so that imports of them still lead somewhere."""
        gone = {
            path: File(Source(path, "", language, "", (0, 0, 0)), Outline(), [])
            for path in changed
            if (language := PARSED.get(Path(path).suffix)) and not os.path.lexists(self.root / path)
        }
        return Tree(self.root, {**self.files, **gone}, self.chunks) if gone else self

    def definitions(self, name: str, paths: list[str]) -> list[tuple[str, Symbol]]:
        ending = "." + name.strip().replace("::", ".")
        found = [
            (path, symbol)
            for path in paths
            for symbol in self.files[path].outline.symbols
            if f".{symbol.name}".endswith(ending)
        ]
        if not found:
            raise HiveError(f"No definition of `{name[:200]}` was found; look for its name with `code find`.")
        return found

    def problems(self) -> dict[str, str]:
        causes = {path: file.source.skipped or file.outline.problem for path, file in self.files.items()}
        return {path: f"{path} {cause}" for path, cause in causes.items() if cause}


@dataclass
class _Project:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    trees: dict[Path, Tree] = field(default_factory=dict)
    indexed: bool = False


@functools.lru_cache(maxsize=8)
def _project(hub: asyncio.AbstractEventLoop, project_id: str) -> _Project:
    return _Project()


class Reader:
    def __init__(self, context: Context, exclude: Sequence[str]) -> None:
        self._exclude = exclude
        self._context = context
        self._project = _project(asyncio.get_running_loop(), context.project_id)
        self.parser = Parser(context)

    async def tree(self, anew: bool = False) -> Tree:
        context, project = self._context, self._project
        root = await files.root_of(context)
        async with project.lock:
            before = project.trees.get(root)
            old = before.files if before and not anew else {}
            known = {path: file.source for path, file in old.items()}
            sources = await asyncio.to_thread(
                files.read, root, await files.listed(context, root), self._exclude, known
            )
            changed = [source for path, source in sources.items() if source is not known.get(path)]
            if before and not changed and len(sources) == len(before.files):
                return before
            outlines = await self.parser.outlines(changed, anew)
            tree = await asyncio.to_thread(_assemble, root, sources, old, outlines)
            others = [each for each in project.trees.values() if each.root != root and each.root.is_dir()]
            project.trees = {each.root: each for each in [*others, tree][-_CHECKOUTS_KEPT:]}
            project.indexed = False
            return tree

    async def index(self) -> None:
        """One collection holds all of a project's checkouts, so a new worktree has only its own edits to embed."""
        project = self._project
        async with project.lock:
            if not project.indexed:
                trees = list(project.trees.values())
                texts = await asyncio.to_thread(
                    lambda: {key: chunk.text for tree in trees for key, chunk in tree.chunks.items()}
                )
                await self._context.index(self._context.project_id, texts.values())
                project.indexed = True

    async def rank(self, tree: Tree, query: str, limit: int) -> Ranking:
        """Of this checkout alone."""
        await self.index()
        asked = limit
        while True:
            ranking = await self._context.rank(self._context.project_id, query, asked)
            hits = [hit for hit in ranking.hits if hit.key in tree.chunks]
            if len(hits) >= limit or len(ranking.hits) < asked or asked > 1000:
                return Ranking(hits[:limit], ranking.mode, ranking.note)
            asked *= 4


def _assemble(
    root: Path, sources: Mapping[str, Source], old: Mapping[str, File], outlines: Mapping[str, Outline]
) -> Tree:
    def file(source: Source) -> File:
        if source.path in old and old[source.path].source is source:
            return old[source.path]
        outline = outlines.get(source.digest) or Outline()
        return File(source, outline, list(chunks(source, outline)))

    found = {path: file(source) for path, source in sources.items()}
    return Tree(root, found, {chunk.text.key: chunk for each in found.values() for chunk in each.chunks})
