"""An add-on that brings one of everything."""

from pathlib import Path

from pydantic import Field

from hive_tui.addon import Addon, Context, HiveError, Params, Settings, Tool

words = Tool("words", "Measure prose.")


class WordSettings(Settings):
    too_long: int = 500


class Count(Params):
    path: str = Field(description="A text file in your directory.")


@words.command(reads=True)
def count(context: Context, params: Count) -> dict[str, int | bool]:
    """Count a file's words."""
    file = context.path(params.path)
    if not file.is_file():
        raise HiveError(f"There is no file {params.path}; name one that exists.")
    total = len(file.read_bytes().split())
    return {"words": total, "too_long": total > context.settings(WordSettings).too_long}


addon = Addon(
    tools=[words],
    agents={"counter": {"argv": ["wc", "-w"], "summary": "Counts the words that it is sent"}},
    folder=Path(__file__).parent,
    settings=WordSettings,
)
