"""One nREPL session on loopback. What the caller wrote travels as a value in a message, never inside a form."""

import asyncio
import contextlib
import itertools
from collections.abc import AsyncIterator
from typing import Any

from hive_tui.addon import HiveError

Message = dict[str, Any]

_LONGEST = 16 * 2**20
_GREETING_SECONDS = 10


def _encoded(value: str | int | Message) -> bytes:
    if isinstance(value, dict):
        return b"d%be" % b"".join(_encoded(key) + _encoded(value[key]) for key in sorted(value))
    if isinstance(value, int):
        return b"i%de" % value
    data = value.encode(errors="replace")
    return b"%d:%b" % (len(data), data)


async def _decoded(stream: asyncio.StreamReader) -> Any:
    """The next bencoded value, or None at the end of a list. The libraries cannot read one from a stream."""
    mark = await stream.readexactly(1)
    if mark == b"e":
        return None
    if mark == b"i":
        return int((await stream.readuntil(b"e"))[:-1])
    if mark in b"ld":
        items = []
        while (item := await _decoded(stream)) is not None:
            items.append(item)
        return items if mark == b"l" else dict(zip(items[::2], items[1::2], strict=True))
    if not mark.isdigit():
        raise ValueError("not bencode")
    length = int(mark + (await stream.readuntil(b":"))[:-1])
    if length > _LONGEST:
        raise HiveError("The nREPL sent a message of over 16 MiB; ask for less.")
    return (await stream.readexactly(length)).decode(errors="replace")


class Session:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        self._ids = map(str, itertools.count())
        self._session: Message = {}

    def send(self, op: str, fields: Message | None = None) -> str:
        id_ = next(self._ids)
        self._writer.write(_encoded({"op": op, "id": id_, **self._session, **(fields or {})}))
        return id_

    async def replies(self, id_: str) -> AsyncIterator[Message]:
        while True:
            message = await _decoded(self._reader)
            if not isinstance(message, dict):
                raise ValueError("not a message")
            if message.get("id") == id_:
                yield message
                if "done" in message.get("status", ()):
                    return
            await asyncio.sleep(0)  # reading what is buffered never yields, and code may print without end

    async def ask(self, op: str, fields: Message | None = None) -> Message:
        return {
            key: value async for each in self.replies(self.send(op, fields)) for key, value in each.items()
        }

    async def begin(self) -> None:
        self._session = {"session": (await self.ask("clone"))["new-session"]}

    async def end(self) -> None:
        """Interrupts what still runs. The server may stop reading once we hang up, so we wait for its word."""
        if self._session:
            self.send("interrupt")
            closing = self.send("close")
            with contextlib.suppress(OSError, EOFError, ValueError, HiveError, asyncio.LimitOverrunError):
                async with asyncio.timeout(2):
                    async for _ in self.replies(closing):
                        pass


@contextlib.asynccontextmanager
async def connected(port: int) -> AsyncIterator[Session]:
    again = "start the project's REPL, which writes .nrepl-port anew"
    try:
        reader, writer = await asyncio.wait_for(asyncio.open_connection("127.0.0.1", port), _GREETING_SECONDS)
    except OSError:
        raise HiveError(f"Nothing listens on port {port}, which .nrepl-port names; {again}.") from None
    session = Session(reader, writer)
    broken = (OSError, EOFError, ValueError, TypeError, KeyError, RecursionError, asyncio.LimitOverrunError)
    try:
        try:
            await asyncio.wait_for(session.begin(), _GREETING_SECONDS)
        except broken:
            raise HiveError(f"What listens on port {port} does not answer as an nREPL; {again}.") from None
        try:
            yield session
        except broken:
            raise HiveError(f"The nREPL on port {port} went away before it had answered; {again}.") from None
        finally:
            await session.end()
    finally:
        writer.close()
