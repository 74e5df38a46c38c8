"""What the memory benchmarks share: the domain on a throwaway home, with the local embedder."""

import asyncio
import contextlib
import json
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path

from hive_tui.core.home import Home
from hive_tui.memory.entries import collection
from hive_tui.memory.entry import Author
from hive_tui.memory.search.service import Search
from hive_tui.runtime import Hive
from tests.rig.models import minilm_onnx

AUTHOR = Author("human", "human", "human")


@contextlib.asynccontextmanager
async def throwaway_hive() -> AsyncIterator[Hive]:
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder))
        home.config_file.write_text(
            f'[memory]\nembedder = "local"\nlocal_model = {json.dumps(str(minilm_onnx()))}'
        )
        hive = Hive(home)
        try:
            yield hive
        finally:
            await hive.stop()


async def indexed(hive: Hive, scopes: list[str]) -> None:
    while (status := hive.get(Search).status(map(collection, scopes))).pending or status.state != "ready":
        if status.state == "unavailable":
            raise SystemExit(status.note)
        await asyncio.sleep(0.5)
