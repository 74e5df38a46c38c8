"""The JSON that goes over a connection."""

from __future__ import annotations

import json
from typing import Any

from .connection import Connection, Reply
from .errors import HiveError
from .place import Place

Json = dict[str, Any]


def encode(value: Any) -> bytes:
    # A lone surrogate becomes its JSON escape, so the hub can name it.
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")


def decode(reply: Reply) -> Json:
    """The body of a reply from one of the link's own routes. A refusal is raised."""
    body: Json = json.loads(reply.read())
    if reply.status != 200:
        raise HiveError(body["error"])
    return body


def hub_answers(place: Place) -> bool:
    try:
        Connection(place.runtime, timeout=5).close()
    except OSError:
        return False
    return True
