"""What an agent's hooks run. It never fails and never holds the agent up, unless told to wait."""

from __future__ import annotations

import contextlib
import json
import os
import sys
import time

from .line import Errand, Line
from .place import Place, fingerprint, write_whole
from .wire import REQUEST_LIMIT, Connection, Json, decode, encode

PATIENCE_SECONDS = 0.5


def run(place: Place, wait: bool) -> None:
    with contextlib.suppress(Exception):
        payload = json.loads(sys.stdin.buffer.read())
        if isinstance(payload, dict) and (output := report(place, os.environ["HIVE_TOKEN"], payload, wait)):
            sys.stdout.buffer.write(encode(output))


def report(place: Place, token: str, payload: Json, wait: bool = False) -> Json | None:
    """Tells the hub of an event, or spools it. Returns what the agent should be told, if anything."""
    # On another host, the hub must be told to fetch the earlier events first.
    behind = {"behind": True} if any(place.spool.glob("[0-9]*.json")) else {}
    body = encode({"payload": payload, **behind})
    if len(body) > REQUEST_LIMIT:
        # The event still counts without a tool's huge input or output.
        payload = {name: value for name, value in payload.items() if len(encode(value)) < REQUEST_LIMIT // 4}
        body = encode({"payload": payload, **behind})
    errand = Errand()
    if wait:
        with contextlib.closing(Line(place, token)) as line:
            return line.send("/hook", body, decode, errand).get("output")
    happened = time.time_ns()
    try:
        with contextlib.closing(Connection(place, PATIENCE_SECONDS)) as connection:
            return decode(connection.post("/hook", body, token, {"Idempotency-Key": errand.key})).get(
                "output"
            )
    except Exception:
        spooled = {"token": fingerprint(token), "key": errand.key, "payload": payload}
        write_whole(place.spool / f"{happened}-{errand.key}.json", encode(spooled))
        return None
