"""The agents that this hub knows."""

from collections.abc import Mapping
from pathlib import Path

from hive_tui.config.sections.spawn import SpawnSettings
from hive_tui.core.caller import Project
from hive_tui.core.discovery import modules_in
from hive_tui.core.problems import choices
from hive_tui.core.text import one_line
from hive_tui.link.errors import HiveError
from hive_tui.runtime import Hive, Service
from hive_tui.swarm.adapter import Adapter
from hive_tui.swarm.agents.plain import Command
from hive_tui.swarm.ling import Ling
from hive_tui.workspace.hosts import Host


def built_in() -> dict[str, Adapter]:
    kinds = [
        value
        for module in modules_in("hive_tui.swarm.agents")
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Adapter) and value.name
    ]
    return {kind.name: kind() for kind in sorted(kinds, key=lambda kind: (kind.rank is None, kind.rank))}


class Adapters(Service):
    def __init__(self, hive: Hive) -> None:
        super().__init__(hive)
        self._known = built_in()
        self.command = self._known.pop(Command.name)

    def all(self) -> list[Adapter]:
        return list(self._known.values())

    def of(self, ling: Ling) -> Adapter:
        return self._known.get(ling.agent, self.command)

    def named(self, name: str) -> Adapter:
        if adapter := self._known.get(name.lower()):
            return adapter
        known = [adapter.name for adapter in self.all() if adapter.advertised]
        raise HiveError(f"There is no agent `{one_line(name, 40)}`; {choices(name, known)}")

    async def is_installed(self, adapter: Adapter, host: Host, environment: Mapping[str, str]) -> bool:
        return not adapter.program or bool(await host.which(adapter.program, environment, Path("/")))

    async def default(self, project: Project, host: Host, environment: Mapping[str, str]) -> Adapter | None:
        if configured := self.hive.config.get(SpawnSettings, project).agent:
            return self.named(configured)
        for adapter in self.all():
            if adapter.rank is not None and await self.is_installed(adapter, host, environment):
                return adapter
        return None
