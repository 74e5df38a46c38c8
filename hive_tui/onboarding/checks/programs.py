"""tmux and git."""

import shutil
import sys
from collections.abc import Iterator

from hive_tui.link.starter import release
from hive_tui.onboarding.doctor import Finding, Setting, version_of

ORDER = 10
# tmux 3.2 brought popups, and git 2.38 merges that need no working tree.
NEEDED = [("tmux", "-V", "3.2"), ("git", "--version", "2.38")]


def check(setting: Setting) -> Iterator[Finding]:
    for name, flag, oldest in NEEDED:
        how = f"brew install {name}" if sys.platform == "darwin" else f"sudo apt install {name}"
        fix = f"Install {name} {oldest} or later, for example with `{how}`."
        if not (path := shutil.which(name)):
            yield Finding(name, "error", f"{name} is not on PATH.", fix)
        elif not (version := version_of(path, flag)):
            yield Finding(name, "warning", f"`{path} {flag}` gives no version.", fix)
        elif release(version) < release(oldest):
            yield Finding(name, "error", f"{name} {version} is too old.", fix)
        else:
            yield Finding(name, "ok", f"{version}, at {path}")
