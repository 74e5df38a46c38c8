"""`hive sync --all --apply` on a timer of the user's own."""

import contextlib
import hashlib
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from hive_tui.core.home import Home
from hive_tui.link.errors import HiveError
from hive_tui.link.place import write_whole
from hive_tui.onboarding import invocation, timers
from hive_tui.onboarding.timers import Running
from hive_tui.onboarding.units import Job

DEFAULT_MINUTES = 15


@dataclass(frozen=True)
class Status:
    installed: bool
    active: bool
    interval_minutes: int | None
    last_run: str
    exit_code: int | None
    log: Path
    files: list[Path]
    problem: str | None = None


class Schedule:
    """Each home has its own, so that two hives never replace each other's timer."""

    def __init__(self, home: Home) -> None:
        self.home = home
        self.name = f"hive-sync-{hashlib.sha256(os.fsencode(home.data)).hexdigest()[:8]}"
        self.log = home.logs / "sync.log"
        self.timer = timers.native(self.name)

    def install(self, minutes: int = DEFAULT_MINUTES) -> None:
        argv = invocation.command("hive_tui", "sync", "--all", "--apply")
        job = Job(self.name, argv, invocation.variables(self.home) | {"PATH": _path()}, minutes, self.log)
        contents = self.timer.contents(job)
        self.home.prepare()
        self.log.touch(mode=0o600)
        for path, content in zip(self.timer.files, contents, strict=True):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, content, 0o644)
        try:
            self.timer.start()
        except HiveError as error:
            raise HiveError(
                f"hive wrote {self.timer.files[-1]} but could not start it: {error}. Run this again in a login "
                "session, or have cron run `hive sync --all --apply`."
            ) from None

    def status(self) -> Status:
        if not all(path.exists() for path in self.timer.files):
            return Status(False, False, None, "never", None, self.log, [])
        try:
            running, problem = self.timer.running(), None
        except HiveError as error:
            running, problem = Running(active=False), str(error)
        how = (running.active, self.timer.minutes(), running.last_run, running.exit_code)
        return Status(True, *how, self.log, self.timer.files, problem)

    def remove(self) -> bool:
        """True if there was one."""
        if not any(path.exists() for path in self.timer.files):
            return False
        try:
            self.timer.stop()
        except HiveError as error:
            if self.status().active:
                raise HiveError(f"The timer could not be stopped, and is still installed: {error}.") from None
        for path in self.timer.files:
            path.unlink(missing_ok=True)
        with contextlib.suppress(HiveError):
            self.timer.forget()
        return True


def _path() -> str:
    """Enough to find git, and the ssh and credential helpers beside it."""
    git = shutil.which("git")
    folders = [str(Path(git).absolute().parent)] if git else []
    return os.pathsep.join(dict.fromkeys([*folders, "/usr/local/bin", "/usr/bin", "/bin"]))
