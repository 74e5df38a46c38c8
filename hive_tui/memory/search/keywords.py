"""Ranking passages by the share of a query's words that they hold, rare words counting for more.

FTS5's own `bm25` scores every match, which for a common word means most of the store. Here no word reads
more than `_COMMON` rows, and `bm25` only orders the few passages that lead.
"""

import heapq
import itertools
import math
from collections import defaultdict
from collections.abc import Collection, Sequence

from hive_tui.memory.search.corpus import labelled, span
from hive_tui.memory.search.records import Match
from hive_tui.memory.search.words import MOST_TERMS, parts, phrase, terms
from hive_tui.store.database import Store

_COMMON = 1000
_SHORTEST_PREFIX = 2


class Keywords:
    def __init__(self, store: Store, collections: Collection[int], labels: Sequence[str]) -> None:
        self._store, self._collections, self._labels = store, collections, labels

    def rank(self, query: str, limit: int) -> list[Match]:
        """The best passage of each of the best texts."""
        found = self._look_up(terms(query))
        total = max(sum(map(self._size, self._collections)), 1)
        common = [term for term, rows in found.items() if len(rows) >= _COMMON]
        weights = {term: self._rarity(rows, total) for term, rows in found.items()}
        if common and len(found) > 1:
            # Only the newest rows of a common word were read, and an older passage may hold every word.
            with_all = self._rows(" AND ".join(term for term, rows in found.items() if rows))
            for term in common:
                found[term] |= with_all
        whole, shares = sum(weights.values()), defaultdict[int, float](float)
        for term, rows in found.items():
            for row in rows:
                shares[row] += weights[term] / whole
        leaders = self._leaders(shares, limit)
        density = self._density([term for term in found if term not in common], leaders)
        return [
            Match(row >> 40, key, row, shares[row] * (0.85 + 0.15 * density.get(row, 1)))
            for row, key in leaders.items()
        ]

    def _look_up(self, words: list[str]) -> dict[str, set[int]]:
        found: dict[str, set[int]] = {}
        for word in words:
            rows = self._rows(phrase(word))
            if not rows and word == words[-1] and len(word) >= _SHORTEST_PREFIX:
                rows = self._rows(f"{phrase(word)}*")  # it may be half typed
                if rows:
                    found[f"{phrase(word)}*"] = rows
                    continue
            found[phrase(word)] = rows
            if not rows:
                for part in parts(word)[: max(MOST_TERMS - len(found), 0)]:
                    found[phrase(part)] = self._rows(phrase(part))
        return found

    def _rows(self, expression: str) -> set[int]:
        join = "CROSS JOIN search_passages p ON p.id = w.rowid" if self._labels else ""
        sql = f"""SELECT w.rowid FROM search_words w {join} WHERE search_words MATCH ?
                  AND w.rowid BETWEEN ? AND ? {labelled(self._labels)} ORDER BY w.rowid DESC LIMIT {_COMMON}"""
        return {
            row
            for collection in self._collections
            for (row,) in self._store.run(sql, expression, *span(collection), *self._labels)
        }

    def _size(self, collection: int) -> int:
        """Near enough: counting would read every row, so the gaps that edits leave are counted too."""
        low, high = span(collection)
        last = self._store.value("SELECT max(id) FROM search_passages WHERE id BETWEEN ? AND ?", low, high)
        return int(last or low) - low

    @staticmethod
    def _rarity(rows: set[int], total: int) -> float:
        count = float(max(len(rows), 1))
        if count >= _COMMON:  # estimated from how closely the rows that were read lie together
            gap = sorted(after - before for before, after in itertools.pairwise(sorted(rows)))
            count = max(count, total / gap[len(gap) * 2 // 3])
        return math.log(1 + total / count)

    def _leaders(self, shares: dict[int, float], limit: int) -> dict[int, str]:
        """Passages and their texts' keys. A long text may not crowd out the others."""
        sql = "SELECT t.id, t.key FROM search_passages p JOIN search_texts t ON t.id = p.text WHERE p.id = ?"
        queue = [(-share, -row) for row, share in shares.items()]
        heapq.heapify(queue)
        leaders: dict[int, str] = {}
        seen: set[int] = set()
        while queue and len(leaders) < limit:
            row = -heapq.heappop(queue)[1]
            text, key = self._store.run(sql, row).fetchone()
            if text not in seen:
                seen.add(text)
                leaders[row] = key
        return leaders

    def _density(self, rare: list[str], leaders: Collection[int]) -> dict[int, float]:
        """`bm25` against the best of them: for the same words, a title or a repeat beats a passing mention."""
        if not rare or not leaders:
            return {}
        sql = """SELECT rowid, bm25(search_words, 3, 1, 1) FROM search_words WHERE search_words MATCH ?
                 AND rowid BETWEEN ? AND ? AND +rowid IN (SELECT value FROM json_each(?))"""
        scores = dict(
            self._store.run(sql, " OR ".join(rare), min(leaders), max(leaders), list(leaders)).fetchall()
        )
        best = min(scores.values(), default=0)  # FTS5's scores are negative
        return {row: scores.get(row, 0) / best for row in leaders} if best else {}
