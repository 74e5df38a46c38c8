"""HTTP on the hub's Unix socket."""

from __future__ import annotations

import http.client
import json
import socket
from typing import Any

from .errors import HiveError
from .place import Place

PROTOCOL = 1
REQUEST_LIMIT = 4 * 1024 * 1024
TOO_LARGE = "A request may be 4 MiB at most; put the text in a file and send its path."
BROKEN = (OSError, http.client.HTTPException)

Json = dict[str, Any]


class Connection(http.client.HTTPConnection):
    # Reconnecting behind our back would skip the greeting.
    auto_open = 0

    def __init__(self, place: Place, timeout: float | None = None) -> None:
        super().__init__("localhost")
        place.check_runtime()
        self.sock = socket.socket(socket.AF_UNIX)
        try:
            self.sock.settimeout(timeout)
            self.sock.connect(str(place.socket))
        except OSError:
            self.sock.close()
            raise

    def post(self, path: str, body: bytes, token: str, headers: dict[str, str]) -> http.client.HTTPResponse:
        if len(body) > REQUEST_LIMIT:
            raise HiveError(TOO_LARGE)
        common = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self.request("POST", path, body, {**common, "Hive-Link": str(PROTOCOL), **headers})
        return self.getresponse()


def encode(value: Any) -> bytes:
    # A lone surrogate becomes its JSON escape, so the hub can name it.
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")


def decode(reply: http.client.HTTPResponse) -> Json:
    """The body of a reply from one of the link's own routes. A refusal is raised."""
    body: Json = json.loads(reply.read())
    if reply.status != 200:
        raise HiveError(body["error"])
    return body


def hub_answers(place: Place) -> bool:
    try:
        Connection(place, timeout=5).close()
    except OSError:
        return False
    return True
