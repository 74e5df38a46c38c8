"""Committing one's own files in a directory where others work too."""

from collections.abc import Collection, Mapping

from hive_tui.core.text import one_line
from hive_tui.link.errors import HiveError
from hive_tui.workspace import snapshots
from hive_tui.workspace.checkout import Checkout, joined

_FROM_INPUT = ("--pathspec-from-file=-", "--pathspec-file-nul")


async def changes(checkout: Checkout) -> dict[str, str]:
    """Each uncommitted file, with git's two letters for it."""
    rows = await checkout.names("status", "--porcelain", "-z", "--untracked-files=all", "--no-renames")
    return {row[3:]: row[:2] for row in rows if not row.endswith("/")}


async def commit_only(checkout: Checkout, message: str, mine: Mapping[str, str]) -> None:
    """`mine` is a part of `changes`. What others have staged stays staged, and out of the commit."""
    if not mine:
        return
    await snapshots.check_settled(checkout)
    if new := _literal([name for name, letters in mine.items() if letters == "??"]):
        await checkout.git("add", "--intent-to-add", *_FROM_INPUT, stdin=new)
    signed = await checkout.identified()
    done = await signed.git(
        "commit", "-q", "--only", f"--message={message}", *_FROM_INPUT, stdin=_literal(mine), check=False
    )
    if done.code:
        if new:
            await checkout.git("rm", "-q", "--cached", *_FROM_INPUT, stdin=new, check=False)
        said = one_line((done.text + done.errors)[-600:], 600) or "a commit hook failed without a word"
        raise HiveError(f"git would not commit your files: {said}; put that right and try again.")


def _literal(names: Collection[str]) -> bytes:
    return joined(f":(literal){name}" for name in names)
