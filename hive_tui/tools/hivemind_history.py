"""The `hivemind` tool's command for past asks."""

from typing import Any

from pydantic import Field

from hive_tui.commands.declare import HUMAN, Call
from hive_tui.core.params import Params
from hive_tui.hivemind.asks import Asks
from hive_tui.hivemind.history import past_asks
from hive_tui.swarm.lings import Lings
from hive_tui.tools.hivemind import tool


class HistoryParams(Params):
    agent_id: str | None = Field(None, description="Only this ling's.")
    query: str = Field("", description="Words that must all be in the asker's name, the ask or its answer.")
    limit: int = Field(50, ge=1, le=1000)


@tool.command(roles=HUMAN, reads=True)
def history(call: Call, params: HistoryParams) -> dict[str, Any]:
    """Asks and their answers, from every project, newest first."""
    ling = call.get(Lings).find(call.caller, params.agent_id) if params.agent_id else None
    return {"asks": past_asks(call.get(Asks).store, ling.id if ling else None, params.query, params.limit)}
