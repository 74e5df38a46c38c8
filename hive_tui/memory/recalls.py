"""Use earns an entry a longer life."""

from collections.abc import Iterable
from typing import Literal

from hive_tui.core.caller import Caller
from hive_tui.memory.entries import AMONG, Entries
from hive_tui.memory.entry import GLOBAL, Entry, step
from hive_tui.runtime import Hive, Service

Recall = Literal["shown", "catchup", "asked", "helpful", "unhelpful"]

WEIGHTS: dict[Recall, float] = {"shown": 0, "catchup": 0.1, "asked": 1, "helpful": 5, "unhelpful": -5}
BY_ANOTHER_LING = 2
THRESHOLDS = (5, 10, 15, 25)


class Recalls(Service):
    def __init__(self, hive: Hive) -> None:
        super().__init__(hive)
        self._entries = hive.get(Entries)

    def record(self, entries: Iterable[Entry], how: Recall, ling_id: str | None) -> None:
        """`ling_id` is the ling that was given them, if one was."""
        with self.store.transaction():
            for entry in entries:
                weight = WEIGHTS[how]
                if how == "asked" and ling_id and entry.author_role == "ling" and entry.author_id != ling_id:
                    weight = BY_ANOTHER_LING
                if weight:
                    sql = "UPDATE entries SET weight = max(round(weight + ?, 1), 0) WHERE id = ?"
                    self.store.run(sql, weight, entry.id)
                if ling_id:
                    sql = "INSERT OR IGNORE INTO entries_given SELECT id, ? FROM entries WHERE id = ?"
                    self.store.run(sql, ling_id, entry.id)

    def by(self, caller: Caller, entries: Iterable[Entry], how: Recall) -> None:
        self.record(entries, how, caller.id if caller.is_ling else None)

    def given(self, ling_id: str) -> set[str]:
        return {
            row[0] for row in self.store.run("SELECT entry_id FROM entries_given WHERE agent_id = ?", ling_id)
        }

    def promote_earned(self, project_id: str) -> list[Entry]:
        """Moves each entry one duration up for every threshold that it has newly passed."""
        due = " + ".join(f"(weight >= {threshold})" for threshold in THRESHOLDS)
        sql = f"""SELECT * FROM entries WHERE weight >= 5 AND earned < {due} AND +scope {AMONG}
                  AND +state IN ('live', 'expired') AND duration != 'permanent'"""
        promoted = []
        with self.store.transaction():
            for entry in self.store.all(Entry, sql, [project_id, GLOBAL]):
                earned = sum(entry.weight >= threshold for threshold in THRESHOLDS)
                longer = entry.but(duration=step(entry.duration, earned - entry.earned), earned=earned)
                promoted.append(self._entries.save(longer.renewed()))
        return promoted
