"""A ling's `hive` on another host, where nothing but the link is installed."""

from __future__ import annotations

import argparse
import functools
import json
import os
import re
import sys
from collections.abc import Sequence
from typing import Any

from .client import Client
from .errors import HiveError
from .line import Line
from .place import Place
from .scripting import answer_to, command_and_arguments, text_or_input
from .wire import Json

_OWN_OPTION = {"ask": "--option", "shout": "--to"}


def run(place: Place, words: Sequence[str]) -> None:
    given = _parser().parse_args(_text_last(words))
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


def _text_last(words: Sequence[str]) -> list[str]:
    """Only a command's own options are options, so that its text may begin with a dash."""
    if not words or words[0] not in _OWN_OPTION:
        return list(words)
    own, options, texts, rest = _OWN_OPTION[words[0]], [], [], iter(words[1:])
    for word in rest:
        if word == "--":
            texts += list(rest)
        elif word == own:
            options.append(own if (value := next(rest, None)) is None else f"{own}={value}")
        elif word == "--help" or word.startswith(f"{own}="):
            options.append(word)
        else:
            texts.append(word)
    return [words[0], *options, "--", *texts]


def _ask(client: Client, given: argparse.Namespace) -> None:
    print(_printable(answer_to(given.question, given.option, functools.partial(_hivemind, client, "ask"))))


def _shout(client: Client, given: argparse.Namespace) -> None:
    _hivemind(client, "shout", event_type=given.event, message=text_or_input(given.message), to=given.to)


def _call(client: Client, given: argparse.Namespace) -> None:
    result = client.call(given.tool, *command_and_arguments(given.command, given.json))
    print(json.dumps(result, ensure_ascii=False, indent=2))


def _hivemind(client: Client, command: str, **params: Any) -> Json:
    result = client.call("hivemind", command, params)
    for message in result.get("inbox", ()):
        print(_printable(f"[inbox] {message['from']}: {message['message']}"), file=sys.stderr)
    return result


def _printable(text: str) -> str:
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text)
