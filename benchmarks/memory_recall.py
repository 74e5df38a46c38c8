"""Recall@5 of hybrid search beside its two halves: `python -m benchmarks.memory_recall`."""

import asyncio
import tomllib
from collections import Counter
from pathlib import Path

from benchmarks.memory_rig import AUTHOR, indexed, throwaway_hive
from hive_tui.memory.entries import Selection, collection
from hive_tui.memory.search.corpus import Corpus
from hive_tui.memory.search.indexing import Indexing
from hive_tui.memory.search.keywords import Keywords
from hive_tui.memory.search.meanings import Meanings
from hive_tui.memory.search.records import Match
from hive_tui.memory.service import Memory

METHODS = ("queries", "keyword", "vectors", "hybrid")
SCOPE = "shop"


def _order(matches: list[Match]) -> list[str]:
    return list(dict.fromkeys(match.key for match in sorted(matches, key=lambda match: -match.score)))


async def measure() -> dict[int, dict[str, Counter[str]]]:
    """For the first 5 and the first 1, and each kind of query: how many each method found."""
    labelled = tomllib.loads(Path(__file__).with_name("memory_queries.toml").read_text(encoding="utf-8"))
    counts = {depth: {kind: Counter[str]() for kind in [*labelled["queries"], "all"]} for depth in (5, 1)}
    async with throwaway_hive() as hive:
        memory = hive.get(Memory)
        ids = {
            name: memory.add(AUTHOR, SCOPE, "note", text)[0].id for name, text in labelled["entries"].items()
        }
        await indexed(hive, [SCOPE])
        names = Corpus(hive.store).collections([collection(SCOPE)])
        for kind, queries in labelled["queries"].items():
            for query, wanted in queries.items():
                hybrid = await memory.search(Selection([SCOPE]), query, 5)
                orders = {
                    "queries": [ids[wanted]],
                    "keyword": _order(Keywords(hive.store, names, ()).rank(query, 50)),
                    "vectors": _order(
                        await Meanings(hive.store, hive.get(Indexing), names, ()).rank(query, 5)
                    ),
                    "hybrid": [found.entry.id for found in hybrid.found],
                }
                for depth, rows in counts.items():
                    found = [method for method, order in orders.items() if ids[wanted] in order[:depth]]
                    rows[kind].update(found)
                    rows["all"].update(found)
    return counts


if __name__ == "__main__":
    for depth, rows in asyncio.run(measure()).items():
        print(f"\n{f'recall@{depth}':22}", *(f"{method:>8}" for method in METHODS))
        for kind, row in rows.items():
            shares = (f"{row[method] / row['queries']:8.2f}" for method in METHODS[1:])
            print(f"{kind:22} {row['queries']:8}", *shares)
