"""The `emacs` tool."""

import asyncio
import json
import secrets
import shutil
import tempfile
from pathlib import Path
from typing import Any

from pydantic import Field

from hive_tui.addon import Context, HiveError, Params
from hive_tui.addons.emacs.addon import EmacsSettings, emacs


async def _ask(context: Context, command: str, **arguments: object) -> dict[str, Any]:
    if not shutil.which("emacsclient", path=(await context.environment()).get("PATH")):
        raise HiveError("`emacsclient` is not on PATH; install Emacs.")
    with tempfile.TemporaryDirectory(dir=context.cache) as name:
        folder = Path(name)
        # Emacs looks in the client's directory, so no path is in the form. If it gets to a call that we have given
        # up on, it looks in its own, where no file may have this name.
        script = f"{secrets.token_hex(16)}.el"
        shutil.copy(Path(__file__).with_name("call.el"), folder / script)
        request = json.dumps({"command": command, **arguments}, default=str)
        (folder / "request.json").write_text(request, encoding="ascii")
        # `false` keeps ALTERNATE_EDITOR from starting an editor that nobody sees.
        argv = [
            "emacsclient",
            "--alternate-editor=false",
            "--eval",
            f'(load (expand-file-name "{script}") nil t t)',
        ]
        seconds = context.settings(EmacsSettings).seconds
        try:
            done = await asyncio.wait_for(context.run(argv, cwd=folder, timeout=2 * seconds), seconds)
        except TimeoutError:
            raise HiveError(
                f"Emacs has not answered in {seconds} s and may still be busy; C-g there stops it."
            ) from None
        if not (folder / "reply.json").exists():
            if "*ERROR*" in done.errors:
                raise HiveError(f"Emacs refused: {done.errors.strip()[:300]}")
            raise HiveError("No Emacs server answers; run `M-x server-start` in Emacs, or `emacs --daemon`.")
        reply: dict[str, Any] = json.loads(
            (folder / "reply.json").read_text(encoding="utf-8", errors="replace")
        )
    if "error" in reply:
        raise HiveError(f"Emacs refused: {reply['error']}")
    return reply


@emacs.command(reads=True)
async def status(context: Context, params: Params) -> dict[str, Any]:
    """Whether an Emacs answers, and its version."""
    try:
        return {"running": True, **await _ask(context, "status")}
    except HiveError as error:
        return {"running": False, "note": str(error)}


class Eval(Params):
    code: str = Field(min_length=1, description="Emacs Lisp: one form or several.")


@emacs.command()
async def eval_(context: Context, params: Eval) -> dict[str, Any]:
    """Evaluate code in the caller's directory, and print its value."""
    return await _ask(context, "eval", code=params.code, directory=context.directory)


@emacs.command(reads=True)
async def buffers(context: Context, params: Params) -> dict[str, Any]:
    """The open buffers, and which have unsaved changes."""
    return await _ask(context, "buffers")


class File(Params):
    path: str = Field(description="A file in the caller's directory.")


class Find(File):
    line: int | None = Field(None, ge=1)


@emacs.command()
async def find(context: Context, params: Find) -> dict[str, Any]:
    """Show a file as it is on disk, unless its buffer has unsaved changes."""
    return await _ask(context, "find", path=context.path(params.path), line=params.line)


@emacs.command()
async def save(context: Context, params: File) -> dict[str, Any]:
    """Save the buffer that has a file open, unless the file has changed on disk."""
    return await _ask(context, "save", path=context.path(params.path))


class Notice(Params):
    message: str = Field(max_length=2000)


@emacs.command()
async def notify(context: Context, params: Notice) -> dict[str, Any]:
    """Show a message in the echo area."""
    return await _ask(context, "notify", message=f"{context.caller_name}: {params.message}")
