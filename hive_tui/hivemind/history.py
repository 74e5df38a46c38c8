"""Looking back through asks, answered or not."""

from hive_tui.hivemind.asks import Ask
from hive_tui.store.database import Store

_TEXT = "agent_name || ' ' || question || ' ' || coalesce(detail, '') || ' ' || coalesce(decision, '')"
_MOST_WORDS = 20


def past_asks(store: Store, agent_id: str | None, query: str, limit: int) -> list[Ask]:
    """From every project, newest first. Each word of the query must occur; none of it is a pattern."""
    words = query.split()[:_MOST_WORDS]
    holds = f" AND instr(lower({_TEXT}), lower(?))" * len(words)
    sql = f"SELECT * FROM asks WHERE agent_id = coalesce(?, agent_id){holds} ORDER BY number DESC LIMIT ?"
    return store.all(Ask, sql, agent_id, *words, limit)
