"""Running clj-kondo."""

import os
import shutil

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from hive_tui.addon import Context, HiveError

_LEVELS = ("error", "warning", "info")
_CONFIG = "{:output {:format :json :progress false}}"


class Finding(BaseModel):
    model_config = ConfigDict(defer_build=True)

    path: str = Field("", validation_alias="filename")
    line: int | None = Field(None, validation_alias="row")
    column: int | None = Field(None, validation_alias="col")
    level: str
    type: str = ""
    message: str


class _Report(BaseModel):
    model_config = ConfigDict(defer_build=True)

    findings: list[Finding]


async def lint(context: Context, given: str, level: str) -> list[Finding]:
    """The gravest first."""
    path = context.path(given)  # absolute, so it cannot pass for an option
    if not os.path.exists(path):  # noqa: PTH110 (pathlib's raises on a name that is too long)
        raise HiveError(f"There is nothing at `{given[:200]}`; name a file or a folder that exists.")
    if not shutil.which("clj-kondo", path=(await context.environment()).get("PATH")):
        raise HiveError("`clj-kondo` is not on PATH; install it from https://github.com/clj-kondo/clj-kondo.")
    done = await context.run(["clj-kondo", "--lint", str(path), "--config", _CONFIG], timeout=300)
    try:  # the exit code only tells how grave the findings are; hooks may print before the report
        report = _Report.model_validate_json(done.text.strip().rpartition("\n")[2])
    except ValidationError:
        cause = " ".join((done.errors or done.text).split())[:500] or f"exit code {done.code}"
        raise HiveError(f"clj-kondo gave no report ({cause}); run it by hand to see why.") from None
    wanted = _LEVELS[: _LEVELS.index(level) + 1]
    findings = [each for each in report.findings if each.level in wanted]
    for each in findings:
        each.path = each.path.removeprefix(f"{context.directory}/")
    return sorted(findings, key=lambda each: wanted.index(each.level))
