"""The hub's end of the pipes to one indexer process."""

import asyncio
import contextlib
import itertools
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Self

from hive_tui.memory.indexer.protocol import Call, Download, Fault, IndexerError, Query, Reply, Request

_CRASHES = {-signal.SIGSEGV, -signal.SIGBUS, -signal.SIGABRT, -signal.SIGFPE}


class Child:
    def __init__(self, process: asyncio.subprocess.Process, on_download: Callable[[Download], None]) -> None:
        self._process, self._on_download = process, on_download
        self._ids = itertools.count()
        self._waiting: dict[int, asyncio.Future[Reply]] = {}
        self.ended: asyncio.Task[IndexerError] = asyncio.create_task(self._read())

    @classmethod
    async def start(
        cls, root: Path, log: Path, variables: dict[str, str], on_download: Callable[[Download], None]
    ) -> Self:
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        log.parent.mkdir(mode=0o700, exist_ok=True)
        with log.open("ab") as errors:
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "hive_tui.memory.indexer", str(root)),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=errors,
                env=variables,
                cwd=root.parent,  # Chroma reads a .env file from the working directory
                start_new_session=True,
                limit=1 << 28,
            )
        return cls(process, on_download)

    async def call(self, call: Call, timeout: float) -> Reply:
        if self.ended.done():
            raise self.ended.result()
        request = Request(id=next(self._ids), call=call)
        waiter = self._waiting[request.id] = asyncio.Future[Reply]()
        try:
            assert self._process.stdin
            if not self._process.stdin.is_closing():
                self._process.stdin.write(request.model_dump_json().encode() + b"\n")
            reply = await asyncio.wait_for(waiter, timeout)
        except TimeoutError:
            fault: Fault = "unavailable" if isinstance(call, Query) else "changed"
            raise IndexerError(fault, f"The embedder or the index gave no answer in {timeout:g} s.") from None
        finally:
            del self._waiting[request.id]
        if reply.fault:
            raise IndexerError(reply.fault, reply.message)
        return reply

    async def stop(self) -> None:
        assert self._process.stdin
        self._process.stdin.close()
        if not (await asyncio.wait([self.ended], timeout=5))[0]:
            with contextlib.suppress(ProcessLookupError):
                self._process.kill()
            await asyncio.wait([self.ended])

    async def _read(self) -> IndexerError:
        assert self._process.stdout
        while (line := await self._process.stdout.readline()).endswith(b"\n"):
            reply = Reply.model_validate_json(line)
            if reply.download:
                self._on_download(reply.download)
            elif (waiter := self._waiting.get(reply.id)) and not waiter.done():
                waiter.set_result(reply)
        code = await self._process.wait()
        # A damaged index can crash Chroma outright.
        error = IndexerError("damaged" if code in _CRASHES else "changed", f"The indexer stopped ({code}).")
        for request_id, waiter in self._waiting.items():
            if not waiter.done():
                waiter.set_result(Reply(id=request_id, fault=error.fault, message=str(error)))
        return error
