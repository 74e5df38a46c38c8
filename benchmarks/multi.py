"""One `multi` of 20 operations beside the same 20 calls, from a ling's bridge: `python -m benchmarks.multi`."""

import contextlib
import itertools
import json
import statistics
from collections.abc import Callable
from typing import Any

from benchmarks.rig import StdioClient, milliseconds, throwaway_user

SIZE, ROUNDS = 20, 30
KINDS: dict[str, Callable[[int], dict[str, Any]]] = {
    "memory add": lambda n: {"tool": "memory", "command": "add", "type": "note", "content": f"Note {n}"},
    "kanban create": lambda n: {"tool": "kanban", "command": "create", "title": f"Card {n}"},
    "memory query": lambda _: {"tool": "memory", "command": "query", "type": "note", "limit": 3},
}


def main() -> None:
    numbers = itertools.count()
    with throwaway_user() as user:
        user.spawn("ada")
        bridge = StdioClient(user.home.bin / "hive-bridge", {"HIVE_TOKEN": user.token("ada")})

        def singly(operations: list[dict[str, Any]]) -> None:
            for operation in operations:
                bridge.call(**operation)

        def together(operations: list[dict[str, Any]]) -> None:
            reply = bridge.request("tools/call", {"name": "multi", "arguments": {"operations": operations}})
            if not json.loads(reply["content"][0]["text"]).get("success"):
                raise SystemExit(f"The batch failed: {reply}")

        print(f"| p50 of {ROUNDS} (ms) | {SIZE} calls | One `multi` | Faster by |\n|---|---|---|---|")
        with contextlib.closing(bridge):
            for name, make in KINDS.items():
                # In turns, so that both meet the same load and the same store.
                rounds = [
                    [
                        milliseconds(way, [make(next(numbers)) for _ in range(SIZE)])
                        for way in (singly, together)
                    ]
                    for _ in range(ROUNDS)
                ]
                calls, batch = map(statistics.median, zip(*rounds, strict=True))
                print(f"| `{name}` | {calls:.1f} | {batch:.1f} | {calls / batch:.1f}x |", flush=True)


if __name__ == "__main__":
    main()
