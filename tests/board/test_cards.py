import pytest

from hive_tui.link.errors import HiveError


def make(hive, title, **params):
    return hive.call("kanban", "create", title=title, **params)


def titles(hive, **params):
    return [card["title"] for card in hive.call("kanban", "list", **params)["cards"]]


def test_a_card_is_made_moved_found_and_deleted(hive):
    card = make(
        hive, "  Fix [/] the\ncart ", description="It's 100% broken", priority="High", files="a.py, b.py"
    )
    assert (card["title"], card["priority"], card["status"]) == ("Fix [/] the cart", "high", "todo")
    assert card["files"] == ["a.py", "b.py"]
    for word, status in [("doing", "inprogress"), ("review", "inreview"), ("In Progress", "inprogress")]:
        assert hive.call("kanban", "update", card_id="#1", new_status=word)["status"] == status
    assert hive.call("kanban", "get", card_id=card["id"])["description"] == "It's 100% broken"
    assert hive.call("kanban", "delete", card_id=1)["id"] == card["id"]
    with pytest.raises(HiveError, match="There is no card"):
        hive.call("kanban", "get", card_id=card["id"])
    assert make(hive, "Next")["number"] == 2


def test_the_list_is_by_priority_and_can_be_narrowed(hive):
    make(hive, "Polish", priority="low", description="100% of the STRASSE")
    make(hive, "Build", status="done")
    make(hive, "Rescue", priority="high")
    assert titles(hive) == ["Rescue", "Build", "Polish"]
    assert titles(hive, status="done") == ["Build"]
    assert titles(hive, priority="high") == ["Rescue"]
    assert titles(hive, query="straße %") == ["Polish"]
    counts = hive.call("kanban", "status")
    assert (counts["todo"], counts["done"], counts["total"], counts["ready"]) == (2, 1, 3, 2)


def test_a_card_waits_until_what_it_needs_is_done_or_deleted(hive):
    first, second = make(hive, "First"), make(hive, "Second")
    last = make(hive, "Last", depends_on=[first["id"], 2])
    assert last["waits_for"] == [first["id"], second["id"]]
    hive.call("kanban", "update", card_id=1, status="done")
    assert hive.call("kanban", "get", card_id=3)["waits_for"] == [second["id"]]
    hive.call("kanban", "delete", card_id=2)
    last = hive.call("kanban", "get", card_id=3)
    assert (last["depends_on"], last["waits_for"]) == ([first["id"]], [])


@pytest.mark.parametrize("needs", [1, 3])
def test_a_cycle_is_refused_and_changes_nothing(hive, needs):
    before = make(hive, "A")
    make(hive, "B", depends_on=[1])
    make(hive, "C", depends_on=[2])
    with pytest.raises(HiveError, match=r"cycle, .*#1 “Renamed” needs #" + str(needs)):
        hive.call("kanban", "update", card_id=1, title="Renamed", depends_on=[needs])
    assert hive.call("kanban", "get", card_id=1) == before


def test_bad_cards_are_refused_with_the_reason(hive):
    for params, reason in [
        ({"title": " "}, "is empty"),
        ({"title": "x" * 501}, "500 characters"),
        ({"title": "x", "status": "soon"}, "'todo'"),
        ({"title": "x", "depends_on": ["9" * 30]}, "no card"),
        ({"title": "x", "assignee": "nobody"}, "no ling"),
    ]:
        with pytest.raises(HiveError, match=reason):
            hive.call("kanban", "create", **params)
    assert titles(hive) == []


def test_another_project_cannot_reach_a_card(hive):
    card = make(hive, "Ours")
    other = hive.connect(hive.make_repo("other"))
    assert other.call("kanban", "list", {})["cards"] == []
    with pytest.raises(HiveError, match="no card"):
        other.call("kanban", "update", {"card_id": card["id"], "status": "done"})


def test_of_two_lings_that_start_a_card_the_second_is_told_who_has_it(hive):
    make(hive, "Wanted")
    hive.spawn("ada")
    hive.spawn("bob")
    start = {"card_id": "1", "status": "inprogress"}
    assert hive.as_ling("ada").call("kanban", "update", start)["assignee_name"] == "ada"
    with pytest.raises(HiveError, match="ada has the card"):
        hive.as_ling("bob").call("kanban", "update", start)
    assert hive.call("kanban", "update", card_id=1, status="todo")["assignee"] is None
    assert hive.as_ling("bob").call("kanban", "update", start)["assignee_name"] == "bob"
