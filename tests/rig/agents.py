"""Real agent programs for tests: cut off from the network."""

import functools
import shlex
import subprocess
import sys
from pathlib import Path

from tests.rig.installs import outer_program

UNSHARE_FLAGS = (["--net"], ["--net", "--map-current-user", "--keep-caps"])


@functools.cache
def unshare():
    """The start of a command that enters a new network namespace; empty where the machine allows none."""
    if program := outer_program("unshare"):
        for flags in UNSHARE_FLAGS:
            if subprocess.run([program, *flags, "true"], capture_output=True, check=False).returncode == 0:
                return [program, *flags]
    return []


def put_on_path(folder, name, argv, model, environment):
    """Write `folder/name`, which runs `argv` with these variables added, and can reach only the model."""
    if unshare():
        offline = [
            sys.executable,
            "-I",
            "-S",
            Path(__file__).with_name("offline.py"),
            model.port,
            model.socket,
        ]
        argv = [*unshare(), *offline, *argv]
    exports = "".join(f"export {key}={shlex.quote(str(value))}\n" for key, value in environment.items())
    folder.mkdir(parents=True, exist_ok=True)
    wrapper = folder / name
    wrapper.write_text(f'#!/bin/sh\n{exports}exec {shlex.join(map(str, argv))} "$@"\n')
    wrapper.chmod(0o755)
    return wrapper
