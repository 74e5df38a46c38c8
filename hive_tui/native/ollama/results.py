"""A tool's result as the model gets it: cut to its share of the context, where that costs least."""

import bisect
import json

from hive_tui.link.wire import Json
from hive_tui.native.ollama.conversation import BYTES_PER_TOKEN, clipped

_CUT = "[The start is cut.]\n"


def as_text(result: Json) -> str:
    return json.dumps(result, ensure_ascii=False)


def fitted(result: Json, arguments: Json, tokens: int) -> str:
    def is_over(shorter: Json) -> bool:
        return len(as_text(shorter).encode()) > tokens * BYTES_PER_TOKEN

    if is_over(result) and "next_offset" in result and "content" in result:
        lines = result["content"].encode().splitlines(keepends=True)
        offset = int(float(arguments.get("offset") or 0))

        def page(count: int) -> Json:
            content = b"".join(lines[:count]).decode()
            return {"total_lines": result["total_lines"], "next_offset": offset + count, "content": content}

        result = page(max(1, bisect.bisect(range(len(lines)), False, key=lambda n: is_over(page(n + 1)))))
    elif is_over(result) and "exit_code" in result and "output" in result:
        output, code = result["output"], result["exit_code"]

        def end(start: int) -> Json:
            return {"exit_code": code, "output": _CUT + output[start:]}

        result = end(bisect.bisect(range(len(output)), False, key=lambda start: not is_over(end(start))))
    return clipped(as_text(result), tokens, "Ask for less at a time.")
