from pydantic import Field

from hive_tui.config.section import Section


class HostSettings(Section):
    """What may travel to other machines. By default only commits and prompts do."""

    table = "hosts"

    pass_env: list[str] = Field([], description="Variables of yours that lings on other hosts get too.")
    copy_included: bool = Field(
        False, description="Copy the files that `.worktreeinclude` names to worktrees on other hosts too."
    )
