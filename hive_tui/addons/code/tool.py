"""The `code` tool. Each command imports what it needs, so that listing the tool costs little."""

import asyncio
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BeforeValidator, Field, StringConstraints

from hive_tui.addon import Context, HiveError, Params
from hive_tui.addons.code.addon import CodeSettings, tool

if TYPE_CHECKING:
    from hive_tui.addons.code.tree import Reader


Answer = dict[str, Any]
Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=4000)]
Limit = Annotated[int, Field(ge=1, le=1000, description="The most rows in each list.")]


class Find(Params):
    query: Words = Field(description="A task, a question or a name.")
    limit: int = Field(10, ge=1, le=50)


class Structure(Params):
    path: Words = Field(".", description="A folder for its contents, or a file for its definitions.")
    limit: Limit = 100


class EntryPoints(Params):
    query: Words | None = Field(None, description="Only those that lead to the code for this feature.")
    limit: Limit = 50


class Dependencies(Params):
    path: Words | None = Field(None, description="A file or a folder.")
    symbol: Words | None = Field(
        None, description="A definition, as `total` or `Cart.total`; `path` narrows it."
    )
    depth: int = Field(1, ge=1, le=100, description="How many imports away to look.")
    limit: Limit = 50


class Impact(Dependencies):
    depth: int = Field(
        3, ge=1, le=100, description="How many imports away to list. Tests are listed at any depth."
    )


class Eval(Params):
    code: str = Field(min_length=1, max_length=2**20, description="Clojure forms.")
    ns: Words = Field("user", description="The namespace to evaluate in.")
    timeout_ms: int = Field(60_000, ge=1, le=3_600_000, description="After this the code is interrupted.")


class Lookup(Params):
    symbol: Words = Field(description="Such as `map` or `clojure.string/join`.")
    ns: Words = Field("user", description="The namespace whose names and aliases apply.")


class Lint(Params):
    path: Words = Field(description="A file or a folder.")
    level: Annotated[
        Literal["error", "warning", "info"], BeforeValidator(lambda given: str(given).lower())
    ] = Field("warning", description="The mildest findings to give.")
    limit: Limit = 100


@tool.command(reads=True)
async def find(context: Context, params: Find) -> Answer:
    """Find the code for a task, by meaning and by keyword."""
    reader = _reader(context)
    tree = await reader.tree()
    ranking = await reader.rank(tree, params.query, params.limit)
    results = [tree.chunks[hit.key].found(hit) for hit in ranking.hits]
    return {"root": tree.root, "results": results, "mode": ranking.mode, "note": ranking.note}


@tool.command(reads=True)
async def structure(context: Context, params: Structure) -> Answer:
    """Show a folder's contents and its most imported files, or a file's definitions."""
    from hive_tui.addons.code import overview
    from hive_tui.addons.code.graph import graph_of

    tree = await _reader(context).tree()
    at = tree.locate(params.path, context.directory)
    return await asyncio.to_thread(lambda: overview.structure(graph_of(tree), at, params.limit))


@tool.command(reads=True)
async def entry_points(context: Context, params: EntryPoints) -> Answer:
    """List where execution starts: declared programs, main functions, routes and commands."""
    from hive_tui.addons.code import overview
    from hive_tui.addons.code.graph import graph_of

    reader, about = _reader(context), None
    tree = await reader.tree()
    if params.query:
        about = [tree.chunks[hit.key].path for hit in (await reader.rank(tree, params.query, 5)).hits]
    return await asyncio.to_thread(lambda: overview.entry_points(graph_of(tree), about, params.limit))


@tool.command(reads=True)
async def dependencies(context: Context, params: Dependencies) -> Answer:
    """Show what a file, a folder or a definition needs, and what needs it."""
    from hive_tui.addons.code import tracing
    from hive_tui.addons.code.graph import graph_of

    if not params.path and not params.symbol:
        raise HiveError("`code dependencies` needs a `path` or a `symbol`; give one.")
    tree = await _reader(context).tree()
    paths = tree.under(tree.locate(params.path or ".", context.directory))
    return await asyncio.to_thread(
        lambda: tracing.dependencies(graph_of(tree), paths, params.symbol, params.depth, params.limit)
    )


@tool.command(reads=True)
async def impact(context: Context, params: Impact) -> Answer:
    """Show the files and tests that a change would touch; by default, the uncommitted changes."""
    from hive_tui.addons.code import files, tracing
    from hive_tui.addons.code.graph import graph_of

    tree = await _reader(context).tree()
    if params.path or params.symbol:
        paths = tree.under(tree.locate(params.path or ".", context.directory))
    else:
        paths = await files.uncommitted(context, tree.root)
        tree = tree.with_deleted(paths)
        paths = [path for path in paths if path in tree.files]
    return await asyncio.to_thread(
        lambda: tracing.impact(graph_of(tree), paths, params.symbol, params.depth, params.limit)
    )


@tool.command(reads=True)
async def refresh(context: Context, params: Params) -> Answer:
    """Read and parse every file again. Other commands notice edits by themselves."""
    from hive_tui.addons.code import overview

    reader = _reader(context)
    tree = await reader.tree(anew=True)
    await reader.index()
    problems = overview.cut(50, problems=list(tree.problems().values()))
    return {"root": tree.root, "files": len(tree.files), "parsed": reader.parser.parsed, **problems}


@tool.command()
async def eval_(context: Context, params: Eval) -> Answer:
    """Evaluate Clojure in the project's running nREPL."""
    from hive_tui.addons.code.clojure import repl

    return await repl.evaluate(context, params.code, params.ns, params.timeout_ms / 1000)


@tool.command(reads=True)
async def doc(context: Context, params: Lookup) -> Answer:
    """Give a Clojure symbol's arguments and docstring, from the nREPL."""
    from hive_tui.addons.code.clojure import repl

    found = await repl.look_up(context, params.symbol, params.ns)
    return {key: found[key] for key in ("ns", "name", "arglists", "forms", "doc") if key in found}


@tool.command(reads=True)
async def info(context: Context, params: Lookup) -> Answer:
    """Give all that the nREPL knows of a Clojure symbol, with where it is defined."""
    from hive_tui.addons.code.clojure import repl

    return await repl.look_up(context, params.symbol, params.ns)


@tool.command(reads=True)
async def lint(context: Context, params: Lint) -> Answer:
    """Lint Clojure with clj-kondo."""
    from hive_tui.addons.code import overview
    from hive_tui.addons.code.clojure import kondo

    return overview.cut(params.limit, findings=await kondo.lint(context, params.path, params.level))


def _reader(context: Context) -> "Reader":
    from hive_tui.addons.code.tree import Reader

    return Reader(context, context.settings(CodeSettings).exclude)
