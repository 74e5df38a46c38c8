"""Asking the hub again whenever something changes, without falling behind."""

import asyncio
from collections.abc import Awaitable, Callable

from textual.dom import DOMNode

from hive_tui.link.errors import HiveError


class Fetcher:
    """Calls that come during a fetch are met by one more. An exclusive worker would never finish in a flood."""

    def __init__(
        self, owner: DOMNode, fetch: Callable[[], Awaitable[object]], failed: Callable[[str], object]
    ) -> None:
        self._owner, self._fetch, self._failed = owner, fetch, failed
        self._wanted = self._busy = False

    def __call__(self) -> None:
        self._wanted = True
        if not self._busy:
            self._busy = True
            self._owner.run_worker(self._run)  # type: ignore[arg-type]

    async def _run(self) -> None:
        try:
            while self._wanted:
                self._wanted = False
                try:
                    await self._fetch()
                except HiveError as error:
                    self._failed(str(error))
                await asyncio.sleep(0.05)
        finally:
            self._busy = False
