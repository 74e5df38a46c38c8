"""The console's calls to the hub. None of them blocks the loop."""

import asyncio
from collections.abc import Sequence
from typing import Any

from textual.geometry import Size

from hive_tui.console.records import Ling
from hive_tui.console.swarm import Swarm
from hive_tui.console.threads import off_loop
from hive_tui.link.client import Client
from hive_tui.link.line import Abandoned
from hive_tui.link.wire import Json


class Hub:
    def __init__(self, client: Client, swarm: Swarm) -> None:
        self.client, self._swarm = client, swarm
        self._opened_in = swarm.project.id
        self.trouble = ""
        """Why the hub is out of reach, while it is."""

    async def call(self, tool: str, command: str, /, **params: Any) -> Json:
        """In the project in view. Parameters that are None are left out. A refusal is a `HiveError`."""
        if self._swarm.project.id != self._opened_in:
            params.setdefault("directory", self._swarm.project.root)
        return await self._send(tool, command, params)

    async def call_for(self, ling: Ling, tool: str, command: str, /, **params: Any) -> Json:
        """With the ling's `agent_id`, which the hub finds in any project."""
        return await self._send(tool, command, {"agent_id": ling.agent_id, **params})

    async def peek(self, lings: Sequence[Ling], fit: Size | None = None) -> dict[str, str]:
        size = {"width": fit.width, "height": fit.height} if fit else {}
        ids = [ling.agent_id for ling in lings]
        peeked = await self._send("agent", "peek", {"agent_ids": ids, "color": True, **size})
        return {pane["agent_id"]: pane["text"] for pane in peeked["panes"]}

    async def _send(self, tool: str, command: str, params: Json) -> Json:
        given = {name: value for name, value in params.items() if value is not None}
        try:
            return await off_loop(lambda: self.client.call(tool, command, given))
        except Abandoned:
            raise asyncio.CancelledError from None
