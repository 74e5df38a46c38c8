"""Calling the hub from a command."""

import functools
import os
import sys
from typing import TYPE_CHECKING, Any

from hive_tui.core.home import Home, current_directory
from hive_tui.core.text import plain
from hive_tui.link.errors import HiveError

if TYPE_CHECKING:
    from hive_tui.link.client import Client


@functools.cache
def client(despite_config: bool = False) -> "Client":
    """A broken config stops every command but those that keep running lings going."""
    connected = Home.find().client()
    if (
        not despite_config
        and not Home.find().ling_token()
        and (fault := connected.greeting()["config_error"])
    ):
        raise HiveError(fault)
    return connected


def from_anywhere() -> None:
    """For a command that concerns no project: it works from a directory that hive cannot use, too."""
    try:
        current_directory()
    except HiveError:
        Home.find()  # a relative HIVE_HOME would come to mean another
        os.chdir("/")


def call(tool: str, command: str, /, *, despite_config: bool = False, **params: Any) -> dict[str, Any]:
    """Messages that ride on a ling's result go to standard error, since they come only once."""
    result = client(despite_config).call(tool, command, params)
    for message in result.pop("inbox", ()):
        print(plain(f"[inbox] {message['from']}: {message['message']}"), file=sys.stderr)
    return result
