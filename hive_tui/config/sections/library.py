from pydantic import Field

from hive_tui.config.section import Section


class LibrarySettings(Section):
    """Where presets come from."""

    table = "library"

    preset_dirs: list[str] = Field(
        [],
        description="More folders of presets; a later one wins. A relative path starts at each project's root.",
    )
