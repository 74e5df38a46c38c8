"""hive's tools, over MCP on the ling's bridge. Not the SDK's client, which takes a second and 60 MB to load."""

import itertools
import json
import subprocess
from typing import Any

from hive_tui import __version__
from hive_tui.core.home import Home
from hive_tui.link.errors import HiveError
from hive_tui.link.wire import Json, encode


class Tools:
    """One call at a time. Ctrl+C cancels it."""

    def __init__(self) -> None:
        # In a session of its own, so that Ctrl+C does not reach it. It ends when its input does.
        self._bridge = subprocess.Popen(
            [Home.find().bin / "hive-bridge"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        self._ids = itertools.count(1)
        client = {"name": "hive", "version": __version__}
        self._request(
            "initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        )
        self._send({"method": "notifications/initialized"})

    def listed(self) -> list[Json]:
        """Each has `name`, `description` and `inputSchema`."""
        return list(self._request("tools/list", {})["tools"])

    def call(self, tool: str, arguments: Json) -> Json:
        """A refusal is a `HiveError`."""
        reply = self._request("tools/call", {"name": tool, "arguments": arguments})
        result: Json = json.loads(reply["content"][0]["text"])
        if reply.get("isError"):
            raise HiveError(result["error"])
        return result

    def _request(self, method: str, params: Json) -> Any:
        assert self._bridge.stdout
        request_id = next(self._ids)
        self._send({"id": request_id, "method": method, "params": params})
        try:
            for row in self._bridge.stdout:
                if (reply := json.loads(row)).get("id") == request_id:
                    if "error" in reply:
                        raise HiveError(reply["error"]["message"])
                    return reply["result"]
        except KeyboardInterrupt:
            self._send({"method": "notifications/cancelled", "params": {"requestId": request_id}})
            raise
        raise HiveError("The bridge to the hub has ended; resume this ling.")

    def _send(self, message: Json) -> None:
        assert self._bridge.stdin
        self._bridge.stdin.write(encode({"jsonrpc": "2.0", **message}) + b"\n")
        self._bridge.stdin.flush()
