"""A page of entries and its total cost the same however many there are, counted in SQLite's own steps."""

import itertools
import random

import pytest

from hive_tui.memory.entries import Entries, Selection
from hive_tui.memory.entry import GLOBAL
from tests.rig.memory import SCOPE


@pytest.mark.parametrize(("kind", "pinned_first"), [(None, False), ("decision", False), ("decision", True)])
async def test_a_page_reads_no_more_in_a_store_ten_times_the_size(mind, kind, pinned_first):
    store, entries, selection = mind.hive.store, mind.hive.get(Entries), Selection([SCOPE, GLOBAL], kind)

    def steps_after_adding(numbers):
        with store.transaction():
            for number in numbers:
                mind.add(f"Rule {number}", "decision", scope=(SCOPE, GLOBAL)[number % 2])
        steps = []
        store._db.set_progress_handler(lambda: steps.append(1), 1)
        page, total = entries.newest(selection, 5, pinned_first=pinned_first), entries.count(selection)
        store._db.set_progress_handler(None, 1)
        assert [entry.content for entry in page] == [f"Rule {number}" for number in numbers[:-6:-1]]
        assert total == numbers.stop
        return len(steps)

    few = steps_after_adding(range(40))
    assert steps_after_adding(range(40, 400)) < few * 1.5


async def test_totals_follow_every_change_of_an_entry(mind):
    entries, chance, kept = mind.hive.get(Entries), random.Random(1), []
    scopes, kinds, states = [SCOPE, GLOBAL], ["note", "decision"], ["live", "expired", "released"]
    for number in range(150):
        if not kept or (step := chance.choice(["add", "change", "expire", "delete"])) == "add":
            kept.append(mind.add(f"Rule {number}"))
        elif step == "change":
            scope, kind, state = map(chance.choice, (scopes, kinds, states))
            entries.save(chance.choice(kept).but(scope=scope, type=kind, state=state))
        elif step == "expire":
            entries.save(chance.choice(kept).but(expires=1))
        else:
            entries.delete(kept.pop(chance.randrange(len(kept))))
        for scope, kind, state in itertools.product(scopes, [None, *kinds], states):
            selection = Selection([scope], kind, states=[state])
            assert entries.count(selection) == len(entries.newest(selection, 1000))
