"""Many file changes as one: all of them happen or, after a failure or a kill, none has."""

import contextlib
import fcntl
import os
from base64 import b64decode, b64encode
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from hive_tui.library.packs import rooted
from hive_tui.library.packs.rooted import Content, Obstacle
from hive_tui.library.packs.stored import Stored
from hive_tui.link.errors import HiveError

JOURNAL = "journal.json"


@dataclass(frozen=True)
class Step:
    """One file, as it was when the change was planned and as it is to be. None is no file."""

    root: Path
    path: str
    before: Content | None
    after: Content | None
    floor: int = 1  # How many of the path's first folders stay even when a removal empties them.


class _Undo(BaseModel):
    root: Path
    path: str
    old_base64: str | None
    old_mode: int
    new_sha256: str | None


class _Journal(Stored):
    if_damaged = "Delete it, then run `hive sync --all --adopt-existing`."

    undo: list[_Undo] = []
    new_folders: list[tuple[Path, str]] = []


def rewrite(state: Path, path: str, content: Content | None) -> list[Step]:
    """The step, if one is needed, that leaves one of hive's own files with this content."""
    before = rooted.read(state, path)
    return [] if before == content else [Step(state, path, before, content)]


def interrupted(state: Path) -> bool:
    return (state / JOURNAL).exists()


@contextlib.contextmanager
def exclusive(state: Path) -> Iterator[bool]:
    """Hold the packs' lock. True if an apply had been killed; it has now been rolled back."""
    for folder in (state.parent, state):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = os.open(state, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if killed := interrupted(state):
            _roll_back(state, _Journal.load(state, JOURNAL))
        yield killed
    finally:
        os.close(lock)


def commit(state: Path, steps: Sequence[Step]) -> None:
    """Carry out the steps in order, under `exclusive`. Deleting the journal is the moment of success."""
    if not steps:
        return
    above = {(step.root, folder) for step in steps for folder in rooted.folders_above(step.path)}
    journal = _Journal(
        undo=[_undo(step) for step in steps],
        new_folders=sorted((pair for pair in above if not os.path.isdir(Path(*pair))), reverse=True),  # noqa: PTH112
    )
    where = state / JOURNAL
    try:
        rooted.write(state, JOURNAL, journal.content())
        for step in steps:
            where = step.root / step.path
            _carry_out(step)
    except BaseException as error:
        _roll_back(state, journal)
        if isinstance(error, OSError):
            raise HiveError(f"Could not write {where}: {error.strerror}. Nothing was changed.") from None
        raise
    rooted.remove(state, JOURNAL)


def _undo(step: Step) -> _Undo:
    return _Undo(
        root=step.root,
        path=step.path,
        old_base64=b64encode(step.before.data).decode() if step.before else None,
        old_mode=step.before.mode if step.before else 0,
        new_sha256=step.after.sha256 if step.after else None,
    )


def _carry_out(step: Step) -> None:
    if rooted.read(step.root, step.path) != step.before:
        raise HiveError(
            f"{step.root / step.path} changed during the sync, so nothing was applied. Try again."
        )
    if step.after:
        rooted.write(step.root, step.path, step.after)
        return
    rooted.remove(step.root, step.path)
    for folder in rooted.folders_above(step.path)[: -step.floor]:
        rooted.remove_if_empty(step.root, folder)


def _roll_back(state: Path, journal: _Journal) -> None:
    """Safe to repeat. A file that someone has changed since hive wrote it is theirs, and stays."""
    try:
        for undo in reversed(journal.undo):
            rooted.remove_temporary(undo.root, undo.path)
            if undo.old_base64 is None and _as_hive_left_it(undo):
                rooted.remove(undo.root, undo.path)
        for root, folder in journal.new_folders:
            rooted.remove_if_empty(root, folder)
        for undo in reversed(journal.undo):
            if undo.old_base64 is not None and _as_hive_left_it(undo):
                rooted.write(undo.root, undo.path, Content(b64decode(undo.old_base64), undo.old_mode))
        rooted.remove_temporary(state, JOURNAL)
        if interrupted(state):
            rooted.remove(state, JOURNAL)
    except OSError as error:
        raise HiveError(
            f"An unfinished sync could not be rolled back: {error.strerror}, at {error.filename}. "
            "Put that right and run `hive sync`, which finishes the rollback."
        ) from None


def _as_hive_left_it(undo: _Undo) -> bool:
    try:
        found = rooted.read(undo.root, undo.path)
    except (Obstacle, PermissionError):
        return False
    return undo.root.is_dir() and (found.sha256 if found else None) == undo.new_sha256
