"""Hooks' events: as they come, or from the spool that they wrote while the hub was away."""

import json

from hive_tui.hivemind.asks import Asks
from hive_tui.link.errors import HiveError
from hive_tui.runtime import Hive, Service, log
from hive_tui.swarm.adapter import Payload
from hive_tui.swarm.adapters import Adapters
from hive_tui.swarm.ling import Ling
from hive_tui.swarm.lings import Lings
from hive_tui.swarm.turns import HOOK_REQUEST, Turns

# What an adapter raises on a payload of a shape that it does not expect.
_ODD_PAYLOAD = (KeyError, TypeError, ValueError, AttributeError)


class Intake(Service):
    def __init__(self, hive: Hive) -> None:
        super().__init__(hive)
        self._lings = hive.get(Lings)
        self._turns = hive.get(Turns)
        self._asks = hive.get(Asks)
        self._adapters = hive.get(Adapters)

    async def start(self) -> None:
        self.drain()

    async def take(self, ling_id: str, key: str, payload: Payload) -> Payload | None:
        """What the hook should print. For a request, that is once the human has answered."""
        self.drain()
        ling = self._lings.get(ling_id)
        ask_ids = self._record(ling, key, payload)
        if ask_ids is None:
            return None
        answers = [await self._asks.wait(ask_id) for ask_id in ask_ids]
        if verdict := self._adapters.of(ling).verdict(payload, answers):
            self._turns.answered(ling_id)
        return verdict

    def drain(self) -> None:
        """Comes before anything newer is taken from a ling, so that its events keep their order."""
        for file in sorted(self.hive.home.spool.glob("[0-9]*.json")):
            try:
                spooled = json.loads(file.read_bytes())
                if (ling := self._lings.by_token(spooled["token"])) and ling.is_live:
                    self._record(ling, spooled["key"], spooled["payload"])
            except (*_ODD_PAYLOAD, HiveError):
                log.exception("The spooled hook %s cannot be read", file.name)
            file.unlink()

    def _record(self, ling: Ling, key: str, payload: Payload) -> list[str] | None:
        """The asks to wait for. A hook that timed out spools an event that we may have taken, hence `once`."""

        def record() -> list[str] | None:
            adapter = self._adapters.of(ling)
            try:
                signals, request = adapter.signals(payload), adapter.request(payload)
            except _ODD_PAYLOAD:
                log.exception("A hook of %s has an odd payload", ling.id)
                return None
            for signal in signals:
                self._turns.apply(self._lings.get(ling.id), signal)
            if request is None:
                return None
            asker = self._lings.as_caller(ling)
            questions = [
                each for each in request.questions if not self._asks.always_allows(ling.id, each.rule)
            ]
            return [self._asks.open(asker, each, HOOK_REQUEST + request.key).id for each in questions]

        ask_ids: list[str] | None = self.hive.replies.once(f"{ling.id}/hook/{key}", record)
        return ask_ids
