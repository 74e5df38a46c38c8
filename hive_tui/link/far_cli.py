"""A ling's `hive` on another host, where nothing but the link is installed."""

from __future__ import annotations

import argparse
import json
import os
import sys
from collections.abc import Sequence
from typing import Any

from .client import Client
from .errors import HiveError
from .line import Line
from .place import Place
from .wire import Json

_DAY_MS = 86_400_000


def run(place: Place, words: Sequence[str]) -> None:
    given = _parser().parse_args(words)
    try:
        given.run(Client(Line(place, os.environ.get("HIVE_TOKEN") or "none")), given)
    except HiveError as error:
        sys.exit(f"hive: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("hive", description="The other commands are on the hub's machine.")
    commands = parser.add_subparsers(required=True, dest="name")
    ask = commands.add_parser("ask", help="Ask the human, wait, and print the answer alone.")
    ask.add_argument("question")
    ask.add_argument("--option", action="append")
    ask.set_defaults(run=_ask)
    shout = commands.add_parser("shout", help="Report to the feed.")
    shout.add_argument("event")
    shout.add_argument("message")
    shout.add_argument("--to")
    shout.set_defaults(run=_shout)
    call = commands.add_parser("call", help="Run any tool's command, and print the result as JSON.")
    call.add_argument("tool")
    call.add_argument("command", nargs="?")
    call.add_argument("json", nargs="?")
    call.set_defaults(run=_call)
    return parser


def _ask(client: Client, given: argparse.Namespace) -> None:
    result = _hivemind(
        client, "ask", question=_text(given.question), options=given.option, timeout_ms=_DAY_MS
    )
    while result["status"] == "pending":
        result = _hivemind(client, "ask", ask_id=result["ask_id"], timeout_ms=_DAY_MS)
    if result["status"] == "dismissed":
        raise HiveError("The question was dismissed without an answer.")
    print(result["decision"])


def _shout(client: Client, given: argparse.Namespace) -> None:
    _hivemind(client, "shout", event_type=given.event, message=_text(given.message), to=given.to)


def _call(client: Client, given: argparse.Namespace) -> None:
    command, params = given.command, given.json
    if command and params is None and (command == "-" or command.lstrip().startswith(("{", "["))):
        command, params = None, command
    try:
        arguments = json.loads(_text(params or "{}"))
    except (ValueError, RecursionError):
        arguments = None
    if not isinstance(arguments, dict):
        raise HiveError('The parameters should be one JSON object; write them as \'{"name": "value"}\'.')
    print(json.dumps(client.call(given.tool, command, arguments), ensure_ascii=False, indent=2))


def _hivemind(client: Client, command: str, **params: Any) -> Json:
    result = client.call("hivemind", command, params)
    for message in result.get("inbox", ()):
        shown = f"[inbox] {message['from']}: {message['message']}"
        print("".join(each for each in shown if each.isprintable() or each in "\n\t"), file=sys.stderr)
    return result


def _text(word: str) -> str:
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig") if word == "-" else word
    except UnicodeDecodeError:
        raise HiveError("Standard input is not UTF-8 text; convert it first.") from None
