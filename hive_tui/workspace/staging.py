"""Staging what was meant: a file by its name, or all that is safe to take from a folder."""

from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path

from hive_tui.link.errors import HiveError
from hive_tui.workspace.checkout import Checkout, joined, shown


def literal(paths: Iterable[Path | str]) -> list[str]:
    """Not GIT_LITERAL_PATHSPECS, which hooks would inherit, and then find no file by a pattern."""
    return [f":(literal){path}" for path in paths]


async def staged(checkout: Checkout, paths: Sequence[Path]) -> list[str]:
    return await _differing(checkout, "--cached", "--diff-filter=u", "--", *literal(paths))


async def conflicted(checkout: Checkout) -> list[str]:
    return await _differing(checkout, "--diff-filter=U")


async def stage(
    checkout: Checkout, paths: Sequence[Path], check_free: Callable[[Path], None], private: Collection[Path]
) -> list[str]:
    """Returns all that is now staged there. A folder's conflicts, repositories and held files are passed over."""
    unresolved, taken = await conflicted(checkout), set[str]()
    for path in paths:
        changed = await _listed(checkout, path, "--modified", "--others", "--exclude-standard")
        if not changed and path != checkout.path and not await _is_known(checkout, path):
            raise HiveError(f"{path} is not there, or git ignores it; `git status` shows what has changed.")
        for name in changed:
            is_named = (file := checkout.path / name) == path
            if name.endswith("/") or file in private or (name in unresolved and not is_named):
                continue
            try:
                check_free(file)
                taken.add(name)
            except HiveError:
                if is_named:
                    raise
    if taken:
        from_input = ("--pathspec-from-file=-", "--pathspec-file-nul")
        await checkout.git("add", "--all", *from_input, stdin=joined(literal(taken)))
    return [shown(name) for name in await staged(checkout, paths)]


async def _is_known(checkout: Checkout, path: Path) -> bool:
    return bool(await _listed(checkout, path, "--cached") or await staged(checkout, [path]))


async def _listed(checkout: Checkout, path: Path, *options: str) -> list[str]:
    return await checkout.names("ls-files", "-z", *options, "--", *literal([path]))


async def _differing(checkout: Checkout, *arguments: str) -> list[str]:
    return await checkout.names("diff", "--name-only", "--no-renames", "--relative", "-z", *arguments)
