"""A scoped search beside embedding its query plus Chroma's own filtered query, in one run.

    python -m benchmarks.memory_speed [ENTRIES]

Queries go through the real indexer and model. The stored vectors are random, in hive's index and in the
floor's alike, since embedding 50,000 entries would take minutes and changes neither side's work.
"""

import asyncio
import itertools
import os
import random
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import chromadb
import numpy as np

from benchmarks.memory_rig import AUTHOR, indexed, throwaway_hive
from hive_tui.memory.entries import Selection
from hive_tui.memory.indexer.local import LocalEmbedder
from hive_tui.memory.indexer.vectors import EmbeddedVectors, short_hash
from hive_tui.memory.search.corpus import Corpus, span
from hive_tui.memory.service import Memory
from hive_tui.runtime import Hive
from tests.rig.models import minilm_onnx

SCOPES = ["ours"] * 8 + ["global", "theirs"]
KINDS = ("note", "snippet", "convention", "decision")
SEARCHED = ["ours", "global"]
ROUNDS = 40

chance = random.Random(1)
WORDS = ["".join(chance.choices("bcdfgklmnprstaeiou", k=7)) for _ in range(20_000)]
ZIPF = list(itertools.accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
times: dict[str, list[float]] = defaultdict(list)


def prose(words: int) -> str:
    return " ".join(chance.choices(WORDS, cum_weights=ZIPF, k=words))


@contextmanager
def timed(name: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    times[name].append((time.perf_counter() - start) * 1000)


def fill(hive: Hive, embedder: LocalEmbedder, entries: int) -> chromadb.Collection:
    """Runs without yielding to the loop, so the indexer does not start until both indexes are whole."""
    with hive.store.transaction():
        for number in range(entries):
            tags = ["rare"] if number % 199 == 0 else []
            hive.get(Memory).add(AUTHOR, SCOPES[number % 10], chance.choice(KINDS), prose(40), tags)
        hive.store.run("DELETE FROM search_backlog")
    ours = EmbeddedVectors(hive.home.data / "index" / f"local-{short_hash(embedder.fingerprint)}", wipe=False)
    client = chromadb.PersistentClient(
        hive.home.data / "floor", chromadb.Settings(anonymized_telemetry=False)
    )
    floor = client.create_collection(
        "floor", configuration={"hnsw": {"space": "cosine"}}, embedding_function=None
    )
    noise = np.random.default_rng(1)
    topics = noise.normal(size=(12, 384))  # real vectors lie near a space of few dimensions, too
    for number, name in Corpus(hive.store).collections().items():
        sql = "SELECT digest FROM search_passages WHERE id BETWEEN ? AND ?"
        rows = hive.store.run(sql, *span(number))
        while digests := [digest for (digest,) in rows.fetchmany(5000)]:
            vectors = (noise.normal(size=(len(digests), 12)) @ topics).astype(np.float32)
            ours.write(name, dict(zip(digests, vectors, strict=True)), [])
            floor.add(digests, vectors, [{"scope": name.removeprefix("entries:")}] * len(digests))
    ours.close()
    return floor


async def main(entries: int) -> None:
    async with throwaway_hive() as hive:
        embedder, memory = LocalEmbedder(str(minilm_onnx()), hive.home.data, print), hive.get(Memory)
        floor = fill(hive, embedder, entries)
        await indexed(hive, SEARCHED)
        for _ in range(ROUNDS):
            query = prose(6)
            with timed("floor: embed + filtered Chroma query"):
                floor.query([embedder.query(query)], n_results=10, where={"scope": {"$in": SEARCHED}})
            for name, selection, text in [
                ("search, six words", Selection(SEARCHED), query),
                ("search, one rare word", Selection(SEARCHED), chance.choice(WORDS[5000:])),
                ("search, the six commonest words", Selection(SEARCHED), " ".join(WORDS[:6])),
                ("search, one type", Selection(SEARCHED, "decision"), query),
                ("search, a rare tag", Selection(SEARCHED, tags=["rare"]), query),
            ]:
                with timed(name):
                    findings = await memory.search(selection, text, 10)
                assert findings.mode == "hybrid", findings.note
        for _ in range(ROUNDS):
            with timed("add"):
                memory.add(AUTHOR, "ours", "note", prose(40))
    medians = {name: statistics.median(samples) for name, samples in times.items()}
    print(f"{f'{entries:,} entries':40}  p50 ms  to floor")
    for name, median in medians.items():
        print(f"{name:40} {median:7.1f} {median / next(iter(medians.values())):9.2f}")


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 50_000))
