"""Repositories, their files, branches and commits."""

import base64
from typing import Any

from pydantic import Field

from hive_tui.addon import Context, HiveError
from hive_tui.addons.github.addon import github
from hive_tui.addons.github.api import (
    UNTRUSTED,
    InRepository,
    Paged,
    Repository,
    part,
    picked,
    rows,
    with_query,
)

Result = dict[str, Any]
_COMMIT = ("sha", "message:commit.message", "author:commit.author.name", "date:commit.author.date")


@github.command(reads=True)
async def repository(context: Context, params: InRepository) -> Result:
    """What a repository is."""
    found = await (await Repository.of(context, params)).get()
    facts = ("full_name", "description", "default_branch", "private", "archived", "language", "url:html_url")
    return {"untrusted": UNTRUSTED, **picked(found, *facts)}


class AtRef(InRepository):
    ref: str | None = Field(None, description="A branch, tag or commit. Default: the default branch.")


class Tree(AtRef):
    path: str = Field("", description="Only what is under this folder.")


@github.command(reads=True)
async def tree(context: Context, params: Tree) -> Result:
    """Every file's path and size."""
    found = await (await Repository.of(context, params)).get("git/trees", params.ref or "HEAD", recursive=1)
    under = "".join(f"{name}/" for name in params.path.split("/") if name not in ("", "."))
    files = [
        picked(each, "path", "size")
        for each in part(found, "tree", list)
        if part(each, "type", str) == "blob" and f"{part(each, 'path', str)}/".startswith(under)
    ]
    return {"untrusted": UNTRUSTED, "files": files, "incomplete": part(found, "truncated", bool)}


class File(AtRef):
    path: str = Field(min_length=1)


@github.command(reads=True)
async def file(context: Context, params: File) -> Result:
    """A text file, with the `sha` that changing it needs."""
    repo = await Repository.of(context, params)
    found = await repo.get("contents", params.path, ref=params.ref)
    if isinstance(found, list) or part(found, "type", str) != "file":
        raise HiveError(f"{params.path} is not a file; `github tree` lists a folder.")
    # Of a file over 1 MB the reply has no content.
    if part(found, "encoding", str) != "base64":
        raise HiveError(f"{params.path} is over 1 MB; clone the repository to read it.")
    try:
        content = base64.b64decode(part(found, "content", str))
    except ValueError:
        raise HiveError(f"What GitHub sent for {params.path} is not base64; try again.") from None
    # Written back, a replacement character would spoil the file.
    if b"\0" in content or (text := content.decode(errors="replace")).encode() != content:
        raise HiveError(f"{params.path} is not UTF-8 text; clone the repository to read it.")
    return {"untrusted": UNTRUSTED, "sha": part(found, "sha", str), "content": text}


class Search(Paged):
    query: str = Field(min_length=1, max_length=256)


@github.command(reads=True)
async def search(context: Context, params: Search) -> Result:
    """Search the code on the default branch. GitHub allows 10 searches a minute."""
    repo = await Repository.of(context, params)
    found, more = await repo.listed(
        with_query("search/code", {"q": f"{params.query} repo:{repo.name}"}), params
    )
    results = [
        picked(each, "path", "repo:repository.full_name", "url:html_url")
        for each in part(found, "items", list)
    ]
    return {
        "untrusted": UNTRUSTED,
        "results": results,
        "total": part(found, "total_count", int),
        "incomplete": part(found, "incomplete_results", bool),
        "next_page": more,
    }


@github.command(reads=True)
async def branches(context: Context, params: Paged) -> Result:
    """The branches."""
    repo = await Repository.of(context, params)
    found, more = await repo.listed(repo.url("branches"), params)
    return {
        "untrusted": UNTRUSTED,
        "branches": [picked(each, "name", "sha:commit.sha", "protected") for each in rows(found)],
        "next_page": more,
    }


class History(Paged, AtRef):
    path: str | None = Field(None, description="Only commits that touch this.")


@github.command(reads=True)
async def commits(context: Context, params: History) -> Result:
    """The commits, newest first."""
    repo = await Repository.of(context, params)
    found, more = await repo.listed(repo.url("commits", sha=params.ref, path=params.path), params)
    return {
        "untrusted": UNTRUSTED,
        "commits": [picked(each, *_COMMIT) for each in rows(found)],
        "next_page": more,
    }


class NewBranch(AtRef):
    branch: str = Field(min_length=1)


@github.command()
async def create_branch(context: Context, params: NewBranch) -> Result:
    """Make a branch at `ref`."""
    repo = await Repository.to_write(context, params)
    start = part(await repo.get("commits", params.ref or "HEAD"), "sha", str)
    await repo.send("POST", "git/refs", ref=f"refs/heads/{params.branch}", sha=start)
    return {"branch": params.branch, "sha": start}


class Change(InRepository):
    branch: str = Field(min_length=1)
    path: str = Field(min_length=1)
    message: str = Field(min_length=1)


class Write(Change):
    content: str
    sha: str | None = Field(
        None, description="From `file`, to replace one. A file that has changed since is refused."
    )


@github.command()
async def commit_file(context: Context, params: Write) -> Result:
    """Commit one new or changed file."""
    repo = await Repository.to_write(context, params)
    content = base64.b64encode(params.content.encode()).decode()
    change = params.model_dump(include={"branch", "message", "sha"})
    return picked(
        await repo.send("PUT", "contents", params.path, content=content, **change),
        "commit.sha",
        "sha:content.sha",
    )


class Delete(Change):
    sha: str = Field(description="From `file`.")


@github.command()
async def delete_file(context: Context, params: Delete) -> Result:
    """Commit the removal of one file."""
    repo = await Repository.to_write(context, params)
    change = params.model_dump(include={"branch", "message", "sha"})
    return picked(await repo.send("DELETE", "contents", params.path, **change), "commit.sha")
