from typing import Literal

from pydantic import Field

from hive_tui.config.section import Section

NeedKind = Literal["question", "permission", "blocked", "attention"]


class NotifySettings(Section):
    """How you are told that a ling needs you."""

    table = "notify"

    on: list[NeedKind] = Field(
        ["question", "permission", "blocked", "attention"],
        description="What is worth a notice. `attention` is a ling that failed or stopped without reporting.",
    )
    bell: bool = Field(True, description="Ring the terminal's bell, in the console and while attached.")
    terminal: bool = Field(True, description="Have the terminal show a notification, if it can.")
    desktop: bool = Field(True, description="Show a notification on the desktop of the hub's machine.")
    command: str = Field("", description="A shell command that gets each notice as JSON on standard input.")
    merge_seconds: float = Field(
        10, ge=0, le=3600, description="The least time between notices. What comes meanwhile is sent as one."
    )
