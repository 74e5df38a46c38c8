"""The git of a day's work: status, history, staging, commits, push and pull."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from hive_tui.core.text import one_line, plain
from hive_tui.link.errors import HiveError
from hive_tui.workspace.checkout import Checkout, joined, shown


@dataclass(frozen=True)
class Commit:
    commit: str
    author: str
    date: str
    subject: str


@dataclass(frozen=True)
class Branch:
    name: str
    current: bool
    upstream: str | None


@dataclass
class Status:
    branch: str | None = None
    upstream: str | None = None
    ahead: int = 0
    behind: int = 0
    stashes: int = 0
    staged: list[str] = field(default_factory=list)
    unstaged: list[str] = field(default_factory=list)
    untracked: list[str] = field(default_factory=list)
    conflicted: list[str] = field(default_factory=list)
    commits: list[Commit] = field(default_factory=list)


async def status(checkout: Checkout) -> Status:
    """Of the checkout's own directory, with paths from the top of the repository."""
    found = Status(branch=await checkout.branch(), commits=await log(checkout, 5))
    options = ("--porcelain=v2", "-z", "--branch", "--show-stash", "--no-renames")
    for row in map(shown, await checkout.names("status", *options, "--", ".")):
        match row.split(" "):
            case ["#", "branch.upstream", name]:
                found.upstream = name
            case ["#", "branch.ab", ahead, behind]:
                found.ahead, found.behind = int(ahead), -int(behind)
            case ["#", "stash", count]:
                found.stashes = int(count)
            case ["?", *_]:
                found.untracked.append(row[2:])
            case ["u", *_]:
                found.conflicted.append(row.split(" ", 10)[10])
            case ["1", letters, *_]:
                for letter, names in zip(letters, (found.staged, found.unstaged), strict=True):
                    names.extend([row.split(" ", 8)[8]] if letter != "." else [])
    return found


async def log(checkout: Checkout, limit: int, paths: Sequence[str] = ()) -> list[Commit]:
    if not await checkout.commit("HEAD"):
        return []
    options = ("-z", f"-n{limit}", "--no-show-signature", "--format=%H%n%an%n%aI%n%s")
    return [Commit(*shown(row).split("\n", 3)) for row in await checkout.names("log", *options, "--", *paths)]


async def branches(checkout: Checkout) -> list[Branch]:
    rows = await checkout.text(
        "for-each-ref", "--format=%(HEAD)%(refname:short) %(upstream:short)", "refs/heads"
    )
    parts = [(row[0], *row[1:].split(" ")) for row in shown(rows).splitlines()]
    return [Branch(name, mark == "*", upstream or None) for mark, name, upstream in parts]


async def diff(checkout: Checkout, staged: bool, paths: Sequence[str]) -> str:
    options = ["--no-color", "--no-ext-diff", *(["--cached"] if staged else [])]
    return (await checkout.git("diff", *options, "--", *paths)).text


async def changed(checkout: Checkout, paths: Sequence[str]) -> list[str]:
    """What staging these paths would take in, relative to the checkout's directory."""
    names = await checkout.names(
        "ls-files", "-z", "--modified", "--others", "--exclude-standard", "--", *paths
    )
    return sorted(set(names))


async def stage(checkout: Checkout, names: Sequence[str]) -> None:
    if names:
        await checkout.git(
            "add", "--all", "--pathspec-from-file=-", "--pathspec-file-nul", stdin=joined(names)
        )


async def commit(checkout: Checkout, message: str) -> Commit:
    staged = await checkout.names("diff", "--cached", "--name-only", "-z")
    if not staged and not await checkout.operation():
        raise HiveError("Nothing is staged; use `git stage`, or commit with `all`.")
    if len(await checkout.names("diff", "--cached", "--name-only", "-z", "--", ".")) < len(staged):
        raise HiveError(
            f"Files outside {checkout.path} are staged, and would be committed too; ask the human."
        )
    await (await checkout.identified()).git(
        "commit", "-q", "--cleanup=whitespace", "-F-", stdin=message.encode()
    )
    return (await log(checkout, 1))[0]


async def push(checkout: Checkout, set_upstream: bool) -> str:
    """Only the current branch, and never by force."""
    if not (branch := await checkout.branch()):
        raise HiveError("HEAD is on no branch, so there is nothing to push; switch to one.")
    remote = await checkout.text("config", f"branch.{branch}.remote", check=False)
    if not remote and not set_upstream:
        raise HiveError(f"{branch} has no upstream; push with `set_upstream`.")
    if not (remotes := (await checkout.text("remote")).split()):
        raise HiveError("This repository has no remote; ask the human to add one.")
    remote = remote if remote in remotes else "origin" if "origin" in remotes else remotes[0]
    done = await checkout.git("push", *(["--set-upstream"] if set_upstream else []), "--", remote, "HEAD")
    return plain(done.errors).strip()


async def pull(checkout: Checkout) -> str:
    """Only forward, so that it never leaves a merge half done."""
    done = await checkout.git("pull", "--ff-only", "--no-rebase", check=False)
    if done.code:
        raise HiveError(f"Nothing was pulled, since it only fast-forwards: {one_line(done.errors, 500)}")
    return plain(done.text).strip()
