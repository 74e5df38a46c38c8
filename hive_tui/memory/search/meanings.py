"""Ranking passages by their vectors. The store has the last word on what exists and what is labelled."""

from collections.abc import Sequence

from hive_tui.memory.indexer.protocol import Query
from hive_tui.memory.search.corpus import labelled, span
from hive_tui.memory.search.indexing import Indexing
from hive_tui.memory.search.records import Match
from hive_tui.memory.search.words import LONGEST_QUERY
from hive_tui.store.database import Store

_FIRST_LOOK = 60
_WIDE_LOOK = 2000


class Meanings:
    def __init__(
        self, store: Store, indexing: Indexing, collections: dict[int, str], labels: Sequence[str]
    ) -> None:
        self._store, self._indexing, self._labels = store, indexing, labels
        self._ids = {name: number for number, name in collections.items()}

    async def rank(self, query: str, wanted: int) -> list[Match]:
        """Chroma's filters cost twenty times its query, so ask without one, and again only if too little is left."""
        look = max(_FIRST_LOOK * (3 if self._labels else 1), wanted * 2)
        call = Query(collections=list(self._ids), text=query[:LONGEST_QUERY], limit=look)
        nearest = await self._indexing.nearest(call)
        matches = self._matches(nearest)
        if len(nearest) < look or len({(match.collection, match.key) for match in matches}) >= wanted:
            return matches
        among = self._labelled_digests()
        if among is None:
            call = call.model_copy(update={"limit": max(look, _WIDE_LOOK)})
        else:
            call = call.model_copy(update={"among": among})
        return self._matches(await self._indexing.nearest(call))

    def _matches(self, nearest: list[tuple[str, str, float]]) -> list[Match]:
        sql = f"""SELECT t.key, p.id FROM search_passages p JOIN search_texts t ON t.id = p.text
                  WHERE p.digest = ? AND p.id BETWEEN ? AND ? {labelled(self._labels)} LIMIT {_FIRST_LOOK}"""
        return [
            Match(self._ids[name], key, passage, cosine)
            for name, digest, cosine in nearest
            for key, passage in self._store.run(sql, digest, *span(self._ids[name]), *self._labels)
        ]

    def _labelled_digests(self) -> list[str] | None:
        """The passages with these labels, if they are few enough to name."""
        if not self._labels:
            return None
        sql = f"""SELECT DISTINCT p.digest FROM search_labels l CROSS JOIN search_passages p ON p.text = l.text
                  WHERE l.label = ? AND (p.id >> 40) IN (SELECT value FROM json_each(?))
                  {labelled(self._labels[:-1])} LIMIT {_WIDE_LOOK}"""
        rows = self._store.run(sql, self._labels[-1], list(self._ids.values()), *self._labels[:-1]).fetchall()
        return [digest for (digest,) in rows] if len(rows) < _WIDE_LOOK else None
