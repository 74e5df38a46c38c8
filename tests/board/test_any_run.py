"""A run on a board drawn by chance, whose lings finish and fail in any order."""

import random

import pytest

from hive_tui.board.card import PRIORITIES
from tests.rig.waiting import until


@pytest.mark.parametrize("seed", range(3))
def test_a_run_keeps_its_slots_full_starts_nothing_early_and_finishes(hive, seed):
    chance, needs = random.Random(seed), {}
    for number in range(5):
        before = [each for each in needs if chance.random() < 0.3]
        fields = {"title": f"Card {number}", "priority": chance.choice(PRIORITIES), "depends_on": before}
        needs[hive.call("kanban", "create", **fields)["id"]] = set(before)
    slots, done, failures = seed + 1, set(), 0

    def under_way():
        cards = hive.call("kanban", "list", status="inprogress")["cards"]
        ready = {card for card, before in needs.items() if before <= done} - done
        assert {card["id"] for card in cards} <= ready
        assert len(cards) <= slots
        return len(cards) == min(slots, len(ready)) and cards

    hive.call("kanban", "run", argv=["cat"], max_slots=slots, worktree=False)
    while done != needs.keys():
        card = chance.choice(until(under_way))
        if chance.random() < 0.25:
            failures += 1
            hive.call("agent", "kill", agent_id=card["assignee"])
            hive.call("kanban", "update", card_id=card["id"], status="todo")
        else:
            hive.call("kanban", "update", card_id=card["id"], status="done")
            done.add(card["id"])
    until(lambda: hive.call("kanban", "status")["run"]["state"] == "finished")
    changes = hive.call("events", "tail", kind="ling.changed", limit=1000)["events"]
    assert len({event["agent_id"] for event in changes}) == len(needs) + failures
