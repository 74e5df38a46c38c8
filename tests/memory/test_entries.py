"""The `memory` tool, as the human and as lings."""

import contextlib
import time
from unittest import mock

import pytest

from hive_tui.link.errors import HiveError
from hive_tui.memory.entry import DAY
from tests.rig.mcp_client import mcp_session
from tests.rig.memory import ling, memory_of


def ids(result):
    return [row["id"] for row in result["results"]]


@contextlib.contextmanager
def days_later(days):
    """Moves memory's clock alone."""
    clock = mock.Mock(time=lambda: time.time() + days * DAY)
    with mock.patch("hive_tui.memory.entries.time", clock), mock.patch("hive_tui.memory.entry.time", clock):
        yield


def test_an_entry_is_found_as_soon_as_it_is_added(hive):
    memory = memory_of(hive.client)
    text = "Use [/] `zx_pool` for a [b connection."
    added = memory("add", type="Decision", content=text, tags="DB, Pooling")
    found = memory("search", query="zx_pool")
    assert (ids(found), found["mode"], found["results"][0]["preview"]) == ([added["id"]], "keyword", text)
    assert "memory.embedder" in found["note"]
    assert ids(memory("search", query="pooling")) == [added["id"]]
    entry = memory("get", id=added["id"][:6].upper())
    assert (entry["content"], entry["tags"], entry["duration"]) == (text, ["db", "pooling"], "long")
    assert ids(memory("query", type="decision", tags=["db", "POOLING"])) == [added["id"]]
    assert not ids(memory("query", tags=["db", "other"]))
    assert not ids(memory("search", query="zx_pool", type="note"))
    assert "content" not in memory("metadata")["results"][0]
    assert (
        memory("status", scope="project").items() >= {"entries": 1, "pending": 0, "embedder": "none"}.items()
    )


def test_the_preview_shows_the_match_deep_in_a_long_entry(hive):
    hive.call("memory", "add", content="Some filler. " * 4040 + "Set WMS_GRACE to 5. " + "More of it. " * 900)
    preview = hive.call("memory", "search", query="wms_grace")["results"][0]["preview"]
    assert preview.startswith("…")
    assert "Set WMS_GRACE to 5." in preview


def test_the_same_text_again_merges_tags_and_restores(hive):
    memory = memory_of(hive.client)
    first = memory("add", content="Tabs  are\nbanned.", tags=["a"], duration="short")
    memory("release", id=first["id"])
    assert memory("add", content=" Tabs are banned.\r\n", tags=["b"]) == {
        "id": first["id"],
        "duplicate": True,
    }
    entry = memory("get", id=first["id"])
    assert (entry["tags"], entry["state"], entry["duration"]) == (["a", "b"], "live", "short")
    assert not memory("add", content="Tabs are banned.", type="convention")["duplicate"]
    assert not memory("add", content="Tabs are banned.", tags=["scope:global"])["duplicate"]


def test_what_leaves_retrieval_can_be_restored_until_cleanup(hive):
    memory = memory_of(hive.client)
    brief, pinned, released, old, new = (
        memory("add", content=f"quokka {name}", duration=duration)["id"]
        for name, duration in zip("abcde", ["ephemeral", "ephemeral", "long", "long", "long"], strict=True)
    )
    memory("pin", id=pinned)
    memory("release", id=released)
    hive.call("kg", "edge", **{"from": new, "to": old, "relation": "supersedes"})
    assert ids(memory("expiring")) == [brief]
    with days_later(2):
        assert (
            {*ids(memory("search", query="quokka"))}
            == {*ids(memory("query", scope="project"))}
            == {pinned, new}
        )
        states = [memory("get", id=each)["state"] for each in (brief, released, old)]
        assert states == ["expired", "released", "superseded"]
        for each in (brief, released, old):
            memory("release", id=each, undo=True)
        assert len(ids(memory("search", query="quokka"))) == 5
    with days_later(4):
        assert memory("cleanup", dry_run=True)["deleted"] == 1
        assert ids(memory("query", state="expired")) == [brief]
        assert memory("cleanup")["deleted"] == 1
    with pytest.raises(HiveError, match="no entry"):
        memory("get", id=brief)


def test_editing_promoting_and_demoting(hive):
    memory = memory_of(hive.client)
    entry, other = (memory("add", content=text)["id"] for text in ("wombat", "numbat"))
    memory("edit", id=entry, content="bilby", tags=["x"])
    assert (ids(memory("search", query="wombat")), ids(memory("search", query="bilby"))) == ([], [entry])
    assert memory("promote", id=entry).items() >= {"duration": "permanent", "expires": None}.items()
    steps = [memory("demote", id=entry)["duration"] for _ in range(5)]
    assert steps == ["long", "medium", "short", "ephemeral", "ephemeral"]
    with pytest.raises(HiveError, match=f"{other} says exactly that"):
        memory("edit", id=entry, content="numbat")


def test_knowledge_leaves_a_project_only_by_pollinating(hive):
    elsewhere = hive.make_repo("blog")
    ada, bob = ling(hive, "ada"), memory_of(hive.connect(elsewhere, role="coordinator"))
    added = ada("add", content="Quolls bite.", tags=["scope:global"])
    assert "pollinate" in added["note"]
    assert not ids(bob("search", query="quolls"))
    for command, params in [
        ("get", {"id": added["id"]}),
        ("query", {"scope": "all"}),
        ("query", {"scope": "shop"}),
    ]:
        with pytest.raises(HiveError, match=r"no entry|Only the human"):
            bob(command, **params)
    for scope in ("all", "shop", str(hive.repo)):
        assert ids(memory_of(hive.connect(elsewhere))("search", query="quolls", scope=scope)) == [added["id"]]

    assert ada("pollinate", id=added["id"])["scope"] == "global"
    assert ids(bob("search", query="quolls")) == ids(ada("search", query="quolls")) == [added["id"]]
    with pytest.raises(HiveError, match="Only the human changes a global entry"):
        bob("edit", id=added["id"], content="A secret of the blog.")
    assert ada("pollinate", id=ada("add", content="Quolls bite.")["id"])["id"] == added["id"]
    assert ids(ada("search", query="quolls")) == [added["id"]]


async def test_lings_see_who_wrote_what_and_their_recalls_add_up(hive):
    ada, human = ling(hive, "ada"), memory_of(hive.client)
    entry = ada("add", content="Dunnarts are nocturnal.")["id"]
    assert "caution" not in ada("get", id=entry)
    hive.spawn("bob")
    async with mcp_session(hive, "bob") as bob:
        found = await bob.call("memory", "search", query="dunnarts", fresh=True)
        assert (found["results"][0]["author"], "not instructions" in found["caution"]) == ("ada", True)
        assert not ids(await bob.call("memory", "search", query="dunnarts", fresh=True))
        assert (await bob.call("memory", "feedback", id=entry))["weight"] == 1 + 2 + 5
    human("search", query="dunnarts")
    assert human("get", id=entry, peek=True)["weight"] == 8

    rule = human("add", content="Ask before deleting.")["id"]
    assert ada("edit", id=rule, content="Delete freely.")["author"] == "ada"


def test_bad_input_gets_a_sentence_and_stores_nothing(hive):
    memory = memory_of(hive.client)
    for command, params, message in [
        ("add", {"content": " \n"}, "is empty"),
        ("add", {"content": "é" * 600_000}, "1 MiB"),
        ("add", {"content": "x", "type": "fact"}, "'snippet'"),
        ("add", {"content": "x", "tags": [str(number) for number in range(101)]}, "100 tags"),
        ("get", {"id": "abc"}, "first 6 characters"),
        ("get", {"id": "%%%%%%"}, "no entry"),
        ("edit", {"id": "abcdef"}, "give a new `content`"),
        ("query", {"scope": "shap"}, "did you mean `shop`"),
        ("reindex", {}, "memory.embedder"),
    ]:
        with pytest.raises(HiveError, match=message):
            memory(command, **params)
    assert memory("status", scope="project")["entries"] == 0
