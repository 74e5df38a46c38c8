from pydantic import Field

from hive_tui.config.section import Section


class OllamaSettings(Section):
    """The built-in `ollama` ling. It reads these when it starts."""

    table = "ollama"

    model: str | None = Field(
        None, description="For a spawn that names none; else the newest that can call tools."
    )
    context: int = Field(
        16384, ge=4096, description="The most tokens of context to ask for. More takes more memory."
    )
    max_steps: int = Field(50, ge=1, description="How many times the model may reply in one turn.")
