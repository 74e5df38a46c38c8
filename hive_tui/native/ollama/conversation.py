"""All that has been said: kept whole on disk for a resume, and cut to the model's context for each request."""

import json
from pathlib import Path

from hive_tui.link.errors import HiveError
from hive_tui.link.wire import Json

# Ollama cannot count tokens for us. Prose has about four bytes to one, code and other scripts about three.
BYTES_PER_TOKEN = 3


def size(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False).encode()) // BYTES_PER_TOKEN + 1


def clipped(text: str, tokens: int, advice: str) -> str:
    encoded, room = text.encode(), tokens * BYTES_PER_TOKEN
    return text if len(encoded) <= room else f"{encoded[:room].decode(errors='ignore')}\n[Cut here. {advice}]"


class Conversation:
    def __init__(self, file: Path) -> None:
        self._file = file
        # A crash may have left the last line unfinished.
        whole = file.read_bytes().rpartition(b"\n")[0] if file.exists() else b""
        self.messages: list[Json] = [json.loads(line) for line in whole.splitlines()]
        with file.open("ab") as stored:
            stored.truncate(len(whole) + bool(whole))

    def add(self, role: str, content: str, **more: object) -> None:
        self.messages.append(message := {"role": role, "content": content, **more})
        with self._file.open("a", encoding="ascii") as stored:
            print(json.dumps(message), file=stored)

    def within(self, tokens: int, task: int) -> list[Json]:
        """The message at index `task`, and the newest others that fit. No result comes without its call."""
        room = tokens - size(self.messages[task])
        if room < 0:
            raise HiveError(
                "The prompt does not fit the model's context; shorten it, or raise `ollama.context`."
            )
        first = len(self.messages)
        for index in reversed(range(len(self.messages))):
            room -= size(self.messages[index]) if index != task else 0
            if room < 0:
                break
            if self.messages[index]["role"] != "tool":
                first = index
        return ([self.messages[task]] if first > task else []) + self.messages[first:]
