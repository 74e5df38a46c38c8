"""The console's calls to the hub. None of them blocks the loop."""

import asyncio
from collections.abc import Sequence
from typing import Any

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
        return await self.call_in(self._swarm.project.id, tool, command, **params)

    async def call_for(self, ling: Ling, tool: str, command: str, /, **params: Any) -> Json:
        """With the ling's `agent_id`, in its project."""
        return await self.call_in(ling.project, tool, command, agent_id=ling.agent_id, **params)

    async def call_in(self, project_id: str, tool: str, command: str, /, **params: Any) -> Json:
        given = {name: value for name, value in params.items() if value is not None}
        if project_id != self._opened_in and (project := self._swarm.projects.get(project_id)):
            given.setdefault("directory", project.root)
        try:
            return await off_loop(lambda: self.client.call(tool, command, given))
        except Abandoned:
            raise asyncio.CancelledError from None

    async def peek(self, lings: Sequence[Ling]) -> dict[str, str]:
        texts: dict[str, str] = {}
        for project in {ling.project for ling in lings}:
            ids = [ling.agent_id for ling in lings if ling.project == project]
            peeked = await self.call_in(project, "agent", "peek", agent_ids=ids)
            texts |= {pane["agent_id"]: pane["text"] for pane in peeked["panes"]}
        return texts
