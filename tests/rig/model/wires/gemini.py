"""Google's Gemini API."""

import json

from tests.rig.model.script import Request, Say
from tests.rig.model.wires import INPUT_TOKENS, OUTPUT_TOKENS

# Gemini CLI speaks in the user's role too.
NOT_THE_USER = ("<session_context>", "<hook_context>")


def handles(path):
    return path.endswith((":generateContent", ":streamGenerateContent"))


def read(path, body):
    prompts, results, step = [], [], 0
    for content in body["contents"]:
        if content["role"] == "model":
            step += 1
            continue
        for part in content["parts"]:
            if "functionResponse" in part:
                results.append("\n".join(map(str, part["functionResponse"]["response"].values())))
            elif "text" in part and not part["text"].lstrip().startswith(NOT_THE_USER):
                prompts.append(part["text"])
                results, step = [], 0
    model, _, method = path.rpartition("/")[2].partition(":")
    system = "\n".join(part["text"] for part in body.get("systemInstruction", {}).get("parts", []))
    tools = [each["name"] for tool in body.get("tools", []) for each in tool.get("functionDeclarations", [])]
    return Request(model, system, tools, prompts, step, results, body | {"stream": "stream" in method})


def reply(request, steps):
    parts = [
        {"text": step.text}
        if isinstance(step, Say)
        else {"functionCall": {"name": request.full_name(step.tool), "args": step.arguments}}
        for step in steps
    ]
    answer = {
        "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
        "usageMetadata": {
            "promptTokenCount": INPUT_TOKENS,
            "candidatesTokenCount": OUTPUT_TOKENS,
            "totalTokenCount": INPUT_TOKENS + OUTPUT_TOKENS,
        },
    }
    if request.body["stream"]:
        return "text/event-stream", f"data: {json.dumps(answer)}\n\n"
    return "application/json", json.dumps(answer)


def error(fail):
    return {"error": {"code": fail.status, "message": fail.message, "status": "INVALID_ARGUMENT"}}
