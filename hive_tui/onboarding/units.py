"""The files that tell systemd or launchd to sync on a timer."""

import plistlib
from dataclasses import dataclass
from pathlib import Path

from hive_tui.link.errors import HiveError


@dataclass(frozen=True)
class Job:
    name: str
    argv: list[str]
    environment: dict[str, str]
    minutes: int
    log: Path


def systemd_service(job: Job) -> str:
    program, *arguments = job.argv
    command = [_quoted(program), *(_quoted(word).replace("$", "$$") for word in arguments)]
    return _lines(
        "[Unit]",
        "Description=Sync hive's packs",
        "",
        "[Service]",
        "Type=oneshot",
        f"ExecStart={' '.join(command)}",
        *(f"Environment={_quoted(f'{name}={value}')}" for name, value in job.environment.items()),
        f"StandardOutput=truncate:{str(job.log).replace('%', '%%')}",
        "TimeoutStartSec=10min",
        "UMask=0022",
        "Nice=10",
    )


def systemd_timer(job: Job) -> str:
    return _lines(
        "[Unit]",
        "Description=Sync hive's packs on a timer",
        "",
        "[Timer]",
        "OnActiveSec=1min",
        f"OnUnitInactiveSec={job.minutes}min",
        "",
        "[Install]",
        "WantedBy=timers.target",
    )


def launch_agent(job: Job) -> bytes:
    """launchd only ever appends to a log, so it gets the errors alone."""
    return plistlib.dumps(
        {
            "Label": job.name,
            "ProgramArguments": job.argv,
            "EnvironmentVariables": job.environment,
            "StartInterval": job.minutes * 60,
            "RunAtLoad": True,
            "ProcessType": "Background",
            "StandardErrorPath": str(job.log),
        }
    )


def _quoted(word: str) -> str:
    return '"' + word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%") + '"'


def _lines(*lines: str) -> str:
    for line in lines:
        if not line.isprintable():
            raise HiveError(f"systemd cannot be given the control character in {line!r}. Rename that folder.")
    return "\n".join(lines) + "\n"
