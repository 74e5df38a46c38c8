"""Keyword search over any collection of texts."""

import sqlite3

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hive_tui.memory.search.fusion import fuse
from hive_tui.memory.search.passages import LONGEST, passages
from hive_tui.memory.search.records import Match, Text
from hive_tui.memory.search.words import phrase, terms

seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)


async def keys(mind, query, **options):
    return [hit.key for hit in (await mind.texts.rank(["docs"], query, **options)).hits]


@seeded
@given(st.lists(st.sampled_from(["word", "snake_case_name", "\n", "\n\n", ". ", "語" * 90]), max_size=300))
def test_passages_are_short_and_lose_nothing(pieces):
    text = " ".join(pieces)
    cut = list(passages(text))
    assert all(len(passage) <= LONGEST and passage in text for passage in cut)
    assert " ".join(cut).split() == text.split()


@seeded
@given(st.lists(st.sampled_from([*"ab\"*:^()-+{},.'\0\\ 語", " NEAR", " NOT ", " OR "])).map("".join))
def test_no_query_is_fts_syntax(query):
    db = sqlite3.connect(":memory:")
    db.executescript("CREATE VIRTUAL TABLE t USING fts5 (a); INSERT INTO t VALUES ('unrelated')")
    for term in terms(query):
        assert not db.execute("SELECT * FROM t WHERE t MATCH ?", [phrase(term)]).fetchall()
    db.close()


async def test_each_way_of_writing_a_word_is_found(mind):
    bodies = {
        "snake": "Call retry_after_seconds first.",
        "apart": "After some seconds, retry.",
        "camel": "fetchHTTPHeaders is cached.",
        "accent": "Le café est fermé.",
        "cjk": "我们使用PostgreSQL作为主数据库。",
        "syntax": 'Use NOT NULL, and "quotes": title:foo*',
        "deep": "Filler sentence here. " * 5000 + "The switch is WMS_GRACE. " + "More filler. " * 5000,
    }
    await mind.texts.sync("docs", [Text(key, body) for key, body in bodies.items()])
    for query, key in {
        "retry_after_seconds": "snake",
        "fetchhttpheaders": "camel",
        "http headers": "camel",
        "caching": "camel",
        "CAFE": "accent",
        "cafe\u0301": "accent",
        "数据库": "cjk",
        "postgresql": "cjk",
        "postgr": "cjk",
        "NOT": "syntax",
        'title:foo* "': "syntax",
        "wms_grace": "deep",
    }.items():
        assert await keys(mind, query) == [key], query
    assert "WMS_GRACE" in (await mind.texts.rank(["docs"], "wms_grace")).hits[0].passage
    for nothing in ('"', "*", "( )", "\0", "NEAR(x y)", "x" * 100_000):
        assert await keys(mind, nothing) == []


async def test_sync_makes_a_collection_hold_exactly_what_it_is_given(mind):
    await mind.texts.sync("docs", [Text("a", "red fox"), Text("b", "red hen"), Text("c", "red ant")])
    await mind.texts.sync("other", [Text("z", "red herring")])
    await mind.texts.sync(
        "docs", [Text("a", "grey fox"), Text("b", "red hen", labels=("bird",)), Text("d", "red")]
    )
    assert sorted(await keys(mind, "red")) == ["b", "d"]
    assert await keys(mind, "red", labels=["bird"]) == ["b"]
    assert await keys(mind, "red", skip={"b"}) == ["d"]
    assert await keys(mind, "grey") == ["a"]


async def test_an_old_text_is_found_among_thousands_that_share_its_words(mind):
    old = [Text("both", "cache server", labels=("old",)), Text("rare", "cache stampede")]
    crowd = [Text(str(number), f"{('cache', 'server')[number % 2]} {number}") for number in range(2400)]
    await mind.texts.sync("docs", old + crowd)
    assert (await keys(mind, "cache server"))[0] == "both"
    assert (await keys(mind, "cache stampede"))[0] == "rare"
    assert await keys(mind, "cache", labels=["old"]) == ["both"]


async def test_a_title_counts_for_more_than_a_mention(mind):
    await mind.texts.sync(
        "docs", [Text("a", "Find the cause.", "debugger"), Text("b", "Not a debugger.", "fixer")]
    )
    assert await keys(mind, "debugger") == ["a", "b"]


@pytest.mark.parametrize(("share", "winner"), [(1.0, "exact"), (0.3, "near")])
def test_all_of_a_query_beats_a_near_meaning_but_a_stray_word_does_not(share, winner):
    meanings = [Match(1, "near", 2, 0.8), Match(1, "far", 3, 0.2)]
    assert fuse([Match(1, "exact", 1, share)], meanings)[0].key == winner
