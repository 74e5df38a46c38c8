"""Anthropic's Messages API."""

import json
import uuid

from tests.rig.model.script import Request, Say
from tests.rig.model.wires import INPUT_TOKENS, OUTPUT_TOKENS

ERRORS = {401: "authentication_error", 429: "rate_limit_error", 500: "api_error", 529: "overloaded_error"}
# Claude Code speaks in the user's role too.
NOT_THE_USER = ("<system-reminder>", "[Request interrupted")


def handles(path):
    return path.endswith("/v1/messages")


def read(path, body):
    prompts, results, step = [], [], 0
    for message in body["messages"]:
        if message["role"] == "assistant":
            step += 1
        elif message["role"] == "user":
            for block in _blocks(message["content"]):
                if block["type"] == "tool_result":
                    results.append(_text(block.get("content")))
                elif block["type"] == "text" and not block["text"].lstrip().startswith(NOT_THE_USER):
                    prompts.append(block["text"])
                    results, step = [], 0
    tools = [tool["name"] for tool in body.get("tools", [])]
    return Request(body["model"], _text(body.get("system")), tools, prompts, step, results, body)


def reply(request, steps):
    blocks = [_block(request, step) for step in steps]
    message = {
        "id": f"msg_{uuid.uuid4().hex}",
        "type": "message",
        "role": "assistant",
        "model": request.model,
        "content": blocks,
        "stop_reason": "tool_use" if blocks[-1]["type"] == "tool_use" else "end_turn",
        "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS},
    }
    if not request.body.get("stream"):
        return "application/json", json.dumps(message)
    events = (f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in _events(message))
    return "text/event-stream", "".join(events)


def error(fail):
    kind = ERRORS.get(fail.status, "invalid_request_error")
    return {"type": "error", "error": {"type": kind, "message": fail.message}}


def _blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content or []


def _text(content):
    return "\n".join(block["text"] for block in _blocks(content) if block["type"] == "text")


def _block(request, step):
    if isinstance(step, Say):
        return {"type": "text", "text": step.text}
    name = request.full_name(step.tool)
    return {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", "name": name, "input": step.arguments}


def _events(message):
    yield {"type": "message_start", "message": message | {"content": [], "stop_reason": None}}
    for index, block in enumerate(message["content"]):
        if block["type"] == "text":
            empty, delta = {"text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            empty = {"input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        yield {"type": "content_block_start", "index": index, "content_block": block | empty}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {
        "type": "message_delta",
        "delta": {"stop_reason": message["stop_reason"]},
        "usage": message["usage"],
    }
    yield {"type": "message_stop"}
