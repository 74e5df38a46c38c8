from pydantic import Field

from hive_tui.config.section import Section


class BudgetSettings(Section):
    """What each project's lings may use in a day before prompts are paused and you are asked."""

    table = "budget"

    daily_usd: float | None = Field(None, gt=0, description="In dollars, as the agents report them.")
    daily_tokens: int | None = Field(None, gt=0, description="In tokens, for agents that report no cost.")
