"""Saying what is wrong with a value, and what was probably meant."""

import difflib
import errno
from collections.abc import Collection
from typing import TYPE_CHECKING

from hive_tui.core.text import one_line

if TYPE_CHECKING:
    from pydantic import ValidationError

NOT_UNICODE = "is not valid Unicode; send it as UTF-8"


def choices(given: str, known: Collection[str]) -> str:
    """The way out of an unknown name, as the end of a sentence."""
    if close := difflib.get_close_matches(given[:100].lower(), list(known), n=1, cutoff=0.7):
        return f"did you mean `{close[0]}`?"
    return f"use one of: {', '.join(sorted(known))}." if known else "there are none."


def path_fault(error: Exception) -> str | None:
    """A sentence, if the cause is a path that cannot be. Python tells most of these only in its wording."""
    said = str(error)
    if isinstance(error, OSError) and error.errno == errno.ENAMETOOLONG:
        return f"The path {one_line(str(error.filename), 200)} is too long for the system; use a shorter one."
    if isinstance(error, ValueError) and "embedded null" in said:
        return "A path or an argument cannot hold a NUL; leave it out."
    if isinstance(error, RuntimeError) and said.startswith("Symlink loop from "):
        return f"The link {said.removeprefix('Symlink loop from ')} leads back to itself; name another path."
    if isinstance(error, RuntimeError) and said.startswith("Could not determine home"):
        return "The `~` in that path stands for no user's home; write the path out."
    return None


def first_problem(error: "ValidationError", known: Collection[str], noun: str, prefix: str = "") -> str:
    """For example "the parameter `limit` should be a valid integer." An unknown name comes first."""
    problem = min(error.errors(include_input=False), key=lambda each: each["type"] != "extra_forbidden")
    path = ".".join(map(str, problem["loc"]))
    name = f"`{one_line(prefix + path, 80)}`"
    message = problem["msg"].removeprefix("Value error, ").rstrip(".")
    if problem["type"] == "extra_forbidden":
        return (
            f"there is no {noun} {name}; {choices(path, known) if len(problem['loc']) == 1 else 'remove it.'}"
        )
    if problem["type"] == "missing":
        return f"the {noun} {name} is required."
    if problem["type"] == "string_unicode":
        message = NOT_UNICODE
    if not path:
        return f"{message}."
    for subject in ("Input ", "String ", "List ", "Value "):
        message = message.removeprefix(subject)
    return f"the {noun} {name} {message}."
