import pytest

from hive_tui.link.errors import HiveError
from tests.rig.memory import ling, memory_of


def between(source, target, **more):
    return {"from": source, "to": target, **more}


def reached(result):
    return [(row["preview"], row["relation"], row["depth"]) for row in result["results"]]


def test_walking_a_graph_with_a_cycle(hive):
    memory, kg = memory_of(hive.client), memory_of(hive.client, "kg")
    a, b, c, alone = (memory("add", content=text)["id"] for text in ("a", "b", "c", "alone"))
    first = kg("edge", **between(a, b, relation="implements"))["id"]
    kg("edge", **between(b, c[:8], relation="Depends_On"))
    kg("edge", **between(c, a, relation="relates"))
    assert kg("edge", **between(a, b, relation="implements", confidence=0.5))["id"] == first

    assert reached(kg("traverse", start_node=a)) == [("b", "implements", 1), ("c", "depends-on", 2)]
    assert reached(kg("traverse", start_node=a, max_depth=1)) == [("b", "implements", 1)]
    assert reached(kg("traverse", start_node=a, direction="both", relations="relates")) == [
        ("c", "relates", 1)
    ]
    assert kg("traverse", start_node=a, limit=1)["more"]
    assert reached(kg("impact", start_node=c)) == [("b", "depends-on", 1), ("a", "implements", 2)]
    assert reached(kg("path", **between(a, c))) == [("c", "relates", 1)]
    assert len(reached(kg("path", **between(a, c, direction="outgoing")))) == 2
    assert not kg("path", **between(a, alone))["found"]
    edges = memory("get", id=a)["edges"]
    assert [(edge["from"], edge["to"], edge["confidence"]) for edge in edges] == [(a, b, 0.5), (c, a, 1)]

    kg("remove", id=first)
    assert kg("stats") == {"nodes": 3, "edges": 2, "relations": {"depends-on": 1, "relates": 1}}


def test_an_entry_comes_back_when_nothing_supersedes_it(hive):
    memory, kg = memory_of(hive.client), memory_of(hive.client, "kg")
    old, new, newer = (memory("add", content=text)["id"] for text in ("old", "new", "newer"))
    edges = [kg("edge", **between(each, old, relation="supersedes"))["id"] for each in (new, newer)]
    for ends, message in [((old, new), "already supersedes"), ((new, new), "two different entries")]:
        with pytest.raises(HiveError, match=message):
            kg("edge", **between(*ends, relation="supersedes"))
    for edge, state in zip(edges, ("superseded", "live"), strict=True):
        kg("remove", id=edge)
        assert memory("get", id=old)["state"] == state


def test_a_global_entry_is_no_door_to_another_project(hive):
    blog = hive.connect(hive.make_repo("blog"))
    shared = hive.call("memory", "add", content="shared", tags=["scope:global"])["id"]
    secret = blog.call("memory", "add", {"content": "secret"})["id"]
    edge = blog.call("kg", "edge", between(secret, shared, relation="refines"))["id"]
    kg, memory = ling(hive, "ada", "kg"), memory_of(hive.as_ling("ada"))
    assert not kg("traverse", start_node=shared, direction="both")["results"]
    assert (memory("get", id=shared)["edges"], kg("stats")["edges"]) == ([], 0)
    with pytest.raises(HiveError, match="no edge"):
        kg("remove", id=edge)
    with pytest.raises(HiveError, match="Only the human"):
        kg("edge", **between(memory("add", content="mine")["id"], shared, relation="supersedes"))
