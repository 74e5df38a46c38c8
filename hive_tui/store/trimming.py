"""Keeping the event log and the stored replies within bounds. Only their oldest rows ever go."""

import asyncio
import time
from dataclasses import dataclass
from pathlib import Path

from hive_tui.store.backups import reading
from hive_tui.store.database import Store

ROWS_AT_ONCE = 500


@dataclass(frozen=True)
class Bound:
    table: str
    text_column: str
    rows: int
    characters: int
    seconds: float = float("inf")


BOUNDS = (
    Bound("events", "data", rows=1_000_000, characters=512 * 2**20),
    # For twice the longest that a call may wait.
    Bound("replies", "value", rows=1_000_000, characters=256 * 2**20, seconds=2 * 86400),
)


async def trim(store: Store, path: Path) -> None:
    for bound in BOUNDS:
        last = await asyncio.to_thread(_newest_surplus, path, bound)
        oldest = f"SELECT rowid FROM {bound.table} WHERE rowid <= ? ORDER BY rowid LIMIT {ROWS_AT_ONCE}"
        while last and store.run(f"DELETE FROM {bound.table} WHERE rowid IN ({oldest})", last).rowcount:
            await asyncio.sleep(0.01)  # calls come first


def _newest_surplus(path: Path, bound: Bound) -> int | None:
    room, since = bound.characters, time.time() - bound.seconds
    with reading(path) as db:
        rows = db.execute(
            f"SELECT rowid, at, length({bound.text_column}) FROM {bound.table} ORDER BY rowid DESC"
        )
        for count, (row, at, size) in enumerate(rows):
            room -= size
            # The newest row stays, so that ids go on from it.
            if count and (count >= bound.rows or room < 0 or at < since):
                return int(row)
    return None
