"""The hub's MCP endpoint on a loopback port, for clients that cannot start a stdio server."""

import contextlib
import hmac
import json
import os
import re
import secrets
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from hive_tui.core.home import Home
from hive_tui.link.bridge import HUB_ERROR
from hive_tui.link.connection import REQUEST_LIMIT, TOO_LARGE, Reply
from hive_tui.link.errors import HiveError
from hive_tui.link.line import Abandoned
from hive_tui.link.place import write_whole

_LOOPBACK = r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?"


class LoopbackServer(ThreadingHTTPServer):
    """Its token opens this port alone, and so can never speak as the human."""

    request_queue_size = 128

    def __init__(self, home: Home, port: int) -> None:
        home.prepare()
        self.token_file = home.token_file("http")
        self.token = _token(self.token_file)
        self.line = home.line("coordinator")
        try:
            super().__init__(("127.0.0.1", port), _Relay)
        except OSError as error:
            raise HiveError(
                f"Port {port} cannot be opened: {error.strerror}. Pick another, or 0 for any."
            ) from None
        self.url = f"http://127.0.0.1:{self.server_port}/mcp"


def _token(path: Path) -> bytes:
    """The same from run to run, so that a client's settings keep working."""
    with contextlib.suppress(FileNotFoundError):
        if token := path.read_bytes().strip():
            return token
    write_whole(path, token := os.fsencode(secrets.token_urlsafe(32)))
    return token


class _Relay(BaseHTTPRequestHandler):
    server: LoopbackServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 60

    def handle(self) -> None:
        with contextlib.suppress(Abandoned, ConnectionError):
            super().handle()

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if refusal := self._refusal(length):
            self._refuse(*refusal)
            return
        passed = {name: value for name, value in self.headers.items() if re.match("(?i)mcp-|accept$", name)}
        try:
            self.server.line.send("/mcp", self.rfile.read(int(length)), self._forward, headers=passed)
        except HiveError as error:
            self._refuse(503, str(error))

    do_GET = do_DELETE = do_POST

    def log_message(self, format: str, *args: Any) -> None:
        """Quiet: a line for each request would bury the address."""

    def _refusal(self, length: str) -> tuple[int, str] | None:
        # A web page can reach a loopback port, directly or by rebinding its own name to it.
        origin = self.headers.get("Origin", "http://localhost")
        if not re.fullmatch(_LOOPBACK, self.headers.get("Host", "")) or not re.fullmatch(
            f"https?://{_LOOPBACK}", origin
        ):
            return 403, f"hive serves this machine alone; use {self.server.url}."
        scheme, _, token = self.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not hmac.compare_digest(token.strip().encode(), self.server.token):
            return 401, "Send `Authorization: Bearer TOKEN`, with the token that `hive mcp --http` points to."
        if self.path.partition("?")[0].rstrip("/") != "/mcp":
            return 404, f"The endpoint is {self.server.url}."
        if self.command != "POST":
            return 405, "This server keeps no sessions; send each message with POST."
        if not re.fullmatch("[0-9]{1,18}", length):
            return 411, "Send a Content-Length."
        return (413, TOO_LARGE) if int(length) > REQUEST_LIMIT else None

    def _forward(self, reply: Reply) -> None:
        kind = reply.headers.get("content-type", "application/json")
        if "event-stream" not in kind:
            self._answer(reply.status, {"Content-Type": kind}, reply.read())
            return
        self._answer(reply.status, {"Content-Type": kind, "Connection": "close"}, None)
        # Once a stream has begun, the request cannot be sent again: its end is the client's to handle.
        with contextlib.suppress(OSError):
            for line in reply.lines():
                self.wfile.write(line)
        raise Abandoned

    def _refuse(self, status: int, message: str) -> None:
        body = json.dumps({"jsonrpc": "2.0", "id": None, "error": {"code": HUB_ERROR, "message": message}})
        hint = {401: {"WWW-Authenticate": "Bearer"}, 405: {"Allow": "POST"}}.get(status, {})
        self._answer(
            status, {"Content-Type": "application/json", "Connection": "close", **hint}, body.encode()
        )

    def _answer(self, status: int, headers: dict[str, str], body: bytes | None) -> None:
        try:
            self.send_response(status)
            for name, value in (
                headers | ({} if body is None else {"Content-Length": str(len(body))})
            ).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body or b"")
        except OSError:
            raise Abandoned from None  # The line would take an OSError for the hub's, and send again.
