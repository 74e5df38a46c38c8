"""What the vector index still lacks, kept in the store so that no crash loses track of it."""

import asyncio
from collections.abc import Collection
from dataclasses import dataclass

from hive_tui.memory.indexer.protocol import Write
from hive_tui.memory.search.corpus import Corpus, span
from hive_tui.store.database import Store

BATCH = 64
_PAGE = 2000


@dataclass(frozen=True)
class Batch:
    rows: list[int]
    write: Write


class Backlog:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._corpus = Corpus(store)

    def empty(self) -> bool:
        return not self._store.value("SELECT 1 FROM search_backlog LIMIT 1")

    def size(self, collections: Collection[int], most: int) -> int:
        rows = "SELECT 1 FROM search_backlog WHERE collection IN (SELECT value FROM json_each(?)) LIMIT ?"
        return int(self._store.value(f"SELECT count(*) FROM ({rows})", list(collections), most))

    def texts(self, collection: int) -> int:
        """How many of a collection's texts have a passage waiting."""
        sql = """SELECT count(DISTINCT p.text) FROM search_backlog b CROSS JOIN search_passages p
                 ON p.digest = b.digest AND p.id BETWEEN ? AND ? WHERE b.collection = ?"""
        return int(self._store.value(sql, *span(collection), collection))

    def next(self) -> Batch | None:
        """Newest first, so that a fresh entry does not wait for a whole repository."""
        collection = self._store.value("SELECT collection FROM search_backlog ORDER BY id DESC LIMIT 1")
        if collection is None:
            return None
        name = self._store.value("SELECT name FROM search_collections WHERE id = ?", collection)
        batch = Batch([], Write(collection=name, texts={}, remove=[]))
        waiting = "SELECT id, digest FROM search_backlog WHERE collection = ? ORDER BY id DESC LIMIT ?"
        passage = """SELECT title, body FROM search_words WHERE rowid =
                     (SELECT id FROM search_passages WHERE digest = ? AND id BETWEEN ? AND ?)"""
        for row, digest in self._store.run(waiting, collection, BATCH).fetchall():
            batch.rows.append(row)
            if found := self._store.run(passage, digest, *span(collection)).fetchone():
                batch.write.texts[digest] = "\n".join(filter(None, found))
            else:
                batch.write.remove.append(digest)
        return batch

    def finish(self, batch: Batch) -> None:
        self._store.run("DELETE FROM search_backlog WHERE id IN (SELECT value FROM json_each(?))", batch.rows)

    async def reconcile(self, collection: int, indexed: set[str]) -> None:
        """Queues every difference between the store and an index, whatever brought it about."""
        cursor, high = span(collection)
        left_over = set(indexed)
        sql = "SELECT id, digest FROM search_passages WHERE id > ? AND id <= ? ORDER BY id LIMIT ?"
        while page := self._store.run(sql, cursor, high, _PAGE).fetchall():
            cursor = page[-1][0]
            left_over.difference_update(digest for _, digest in page)
            with self._store.transaction():
                self._corpus.queue(collection, (digest for _, digest in page if digest not in indexed))
            await asyncio.sleep(0)
        with self._store.transaction():
            self._corpus.queue(collection, left_over)
