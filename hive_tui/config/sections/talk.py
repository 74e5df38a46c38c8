from pydantic import Field

from hive_tui.config.section import Section


class TalkSettings(Section):
    """When lings that talk to each other are brought to the human."""

    table = "talk"

    max_wakes: int = Field(
        20, ge=1, description="How many times in a row lings may wake each other with no word from the human."
    )
    max_proposals: int = Field(
        6, ge=1, description="An agora dialogue with more proposals than this is stuck."
    )
    silent_minutes: float = Field(
        15, gt=0, description="An agora dialogue with no turn for this long is stuck."
    )
