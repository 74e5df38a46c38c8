"""Automatic copies of the store, and the way back to one. All of this blocks, and uses connections of its own."""

import contextlib
import shutil
import sqlite3
import tempfile
import time
from pathlib import Path

from hive_tui.link.errors import HiveError

HOUR, DAY = 3600, 86400


class Backups:
    """Three at most: the latest, the one before it, and one that is up to a day older."""

    def __init__(self, store_file: Path) -> None:
        self._store_file = store_file
        self._folder = store_file.parent / "backups"
        self._latest, self._previous, self._daily = (
            self._folder / f"{name}.db" for name in ("latest", "previous", "daily")
        )

    def kept(self) -> list[Path]:
        """Newest first."""
        return [path for path in (self._latest, self._previous, self._daily) if path.exists()]

    def is_due(self) -> bool:
        return not self._latest.exists() or abs(time.time() - self._latest.stat().st_mtime) > HOUR

    def make(self) -> None:
        """A store that is damaged raises, and displaces no good copy."""
        self._folder.mkdir(mode=0o700, exist_ok=True)
        draft = self._folder / "draft.db"
        draft.unlink(missing_ok=True)
        draft.touch(mode=0o600)
        try:
            with reading(self._store_file) as store, contextlib.closing(sqlite3.connect(draft)) as copy:
                store.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")
            if fault := damage(draft):
                raise sqlite3.DatabaseError(fault)
            self._rotate()
            draft.replace(self._latest)
        finally:
            draft.unlink(missing_ok=True)

    def restore(self) -> tuple[Path, Path]:
        """While no hub runs. Returns the copy that was used, and the folder where the old store now is."""
        good = next((path for path in self.kept() if not damage(path)), None)
        if good is None:
            raise HiveError(
                f"{self._folder} has no sound backup; salvage {self._store_file} with sqlite3's `.recover`, "
                "or move it away to start afresh."
            )
        aside = Path(tempfile.mkdtemp(prefix="replaced-", dir=self._store_file.parent))
        draft = Path(shutil.copy(good, aside / "draft.db"))
        for part in self._store_file.parent.glob(f"{self._store_file.name}*"):
            part.replace(aside / part.name)
        draft.replace(self._store_file)
        return good, aside

    def _rotate(self) -> None:
        if self._previous.exists() and (
            not self._daily.exists() or self._previous.stat().st_mtime - self._daily.stat().st_mtime > DAY
        ):
            self._previous.replace(self._daily)
        if self._latest.exists():
            self._latest.replace(self._previous)


def reading(path: Path) -> contextlib.closing[sqlite3.Connection]:
    return contextlib.closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True))


def damage(path: Path) -> str | None:
    try:
        with reading(path) as db:
            (verdict,) = db.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.Error as error:
        return str(error)
    return None if verdict == "ok" else str(verdict)
