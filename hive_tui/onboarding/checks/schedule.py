"""The timer that syncs packs, if there is one."""

from collections.abc import Iterator

from hive_tui.onboarding.doctor import Finding, Setting
from hive_tui.onboarding.schedule import Schedule

ORDER = 70


def check(setting: Setting) -> Iterator[Finding]:
    status = Schedule(setting.home).status()
    if not status.installed:
        return
    if status.last_run == "failed":
        fix = f"Read {status.log}, or run `hive sync --all` to see why."
        yield Finding("schedule", "warning", "The last scheduled sync failed.", fix)
    elif not status.active:
        yield Finding(
            "schedule", "warning", "The timer is installed but not running.", "Run `hive schedule install`."
        )
    else:
        yield Finding("schedule", "ok", f"every {status.interval_minutes} minutes")
