"""Plans as people, chats and planning tools write them give the cards and the order that they mean."""

import json

import pytest

from hive_tui.board.plans import files
from hive_tui.board.plans.references import References
from hive_tui.link.errors import HiveError

# In each, Schema and Config wait for nothing, API for both, and Docs for API at least.
PLANS = {
    "phases": "# P\n## Plan\n### Phase 1: Base\n1. Schema\n2. Config\n### Phase 2 (depends on Phase 1)\n1. API\n"
    "### Phase 3\n**Depends on:** Phases 1 and 2\n- Docs\n",
    "boxes": "## Wave A\n- [ ] Schema\n- [ ]* Config\n## Wave B\nAfter: Wave A\n\n- [ ] API\n"
    "- [ ] Docs — depends on: API\n",
    "ranges": "- [ ] T001 Schema\n- [ ] T002 Config\n- [ ] T003 API (depends on T001-T002)\n"
    "- [ ] T004 Docs (depends on Tasks 2 through 3)\n",
    "remarks": "### Task 1: Schema\n**Prerequisites:** Postgres 16\n### Task 2: Config\n"
    "**Dependencies:** None (beside Task 1)\n### Task 3: API\nDepends on: Schema (its tables), Task 2 complete\n"
    "### Task 4: Docs\n**Prerequisites:** All previous tasks\n",
    "sentences": "# P\n## Changes\n### 1. Schema\n### 2. Config\n### 3. API\nRequires: steps 1 and 2, Node\n"
    "### 4. Docs\nDepends on step 3.\n## Critical files\n- a.py\n",
    "bold": "Here it is:\n\n**Step 1: Schema**\n- a table\n\n**Step 2: Config**\nText.\n**Step 3:** API\n"
    "Depends on: 1-2\n\n**Step 4: Docs**\nDepends on: the previous step\n",
    "table": "| # | Task | Depends on |\n|-|-|-|\n| 1 | Schema | - |\n| 2 | Config |\n| 3 | API | 1, 2 |\n"
    "| 4 | Docs | API |\n\n| Risk | Priority |\n|-|-|\n| Time | high |\n",
    "fenced json": "Here it is:\n```json\n" + json.dumps({"plan": {"steps": [
        {"step": 5, "title": "Schema"}, {"step": "6", "title": "Config"},
        {"step": 7, "title": "API", "dependsOn": [5, 6]}, {"step": 8, "title": "Docs", "dependsOn": [7.0]},
    ]}}) + "\n```\n",
}  # fmt: skip


@pytest.fixture
def read(tmp_path):
    def cards(text, name="plan.md"):
        (tmp_path / name).write_text(text)
        return files.read(tmp_path / name).cards

    return cards


@pytest.mark.parametrize("form", PLANS)
def test_the_order_of_the_work_is_kept(read, form):
    cards = read(PLANS[form])
    titles = [card.title for card in cards]
    assert titles == ["Schema", "Config", "API", "Docs"]
    *first, docs = map(References(cards, titles, []).needs, range(4))
    assert (first, "API" in docs) == ([[], [], ["Config", "Schema"]], True)


def test_decorations_are_read_for_what_they_say(read):
    wrapped = "A title so long that the editor wraps it"
    cards = read(
        "- ~~A~~\n- B ✅\n- C (low prio)\n- D\n  Priority: 🔴 **High** (a blocker)\n  Status: Not started\n"
        f"- {wrapped}\n  onto a second line\n"
    )
    assert [(card.title, card.status, card.priority) for card in cards] == [
        ("A", "done", None),
        ("B", "done", None),
        ("C", None, "low"),
        ("D", "todo", "high"),
        (f"{wrapped} onto a second line", None, None),
    ]


def test_what_a_ling_needs_to_know_reaches_the_description(read):
    (row,) = read("| Task | Owner | Status |\n|-|-|-|\n| A | Ann | ✅ |\n")
    assert (row.description, row.status) == ("Owner: Ann", "done")
    (entry,) = read(
        '[{"title": "A", "done": true, "acceptanceCriteria": ["Fast"], "subtasks": [{"name": "B"}]}]'
    )
    assert (entry.description, entry.status) == ("acceptanceCriteria:\n- Fast\nsubtasks:\n- B", "done")
    first, _ = read("## Phase 1: Schema\nTake care:\n- no nulls\n## Phase 2: API\nWrite it.\n")
    assert (first.title, first.description) == ("Phase 1: Schema", "Take care:\n- no nulls")
    with pytest.raises(HiveError, match="Markdown or JSON"):
        read("- title: A\n", "plan.yml")


def test_phases_are_put_in_order_on_request_and_stay_so(hive):
    (hive.repo / "plan.md").write_text("## Phase 1\n- [ ] A\n- [ ] B\n## Phase 2\n- [ ] C\n")
    assert "--in-order" in hive.call("kanban", "import", path="plan.md")["warnings"][0]
    a, b, c = hive.json("board", "import", "plan.md", "--in-order", "--json")["cards"]
    assert (b["depends_on"], set(c["depends_on"])) == ([], {a["id"], b["id"]})
    assert hive.call("kanban", "import", path="plan.md")["unchanged"] == 3
    assert hive.call("kanban", "import", path="plan.md", in_order=False)["cards"][2]["depends_on"] == []
