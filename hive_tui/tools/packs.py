"""Packs have no tool of their own: they add to what `agent`, `preset` and `memory` offer."""

from typing import Any

from hive_tui.commands.declare import HUMAN, Call
from hive_tui.core.params import Params
from hive_tui.library.packs.seeding import PackSeeds
from hive_tui.library.packs.service import Packs
from hive_tui.tools import agent, memory

agent.tool.services.append(Packs)
memory.tool.services.append(PackSeeds)


@memory.tool.command(roles=HUMAN)
async def seed_sync(call: Call, params: Params) -> dict[str, Any]:
    """Bring memory in step with the synced packs' seeds. `hive sync --apply` does this by itself."""
    return {"details": await call.get(PackSeeds).refresh()}
