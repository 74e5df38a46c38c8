"""The presets, seeds and themes that ship with hive."""

from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).parent.parent


def shipped(folder: Literal["presets", "seeds", "themes"]) -> Path:
    """A wheel has these inside the package; a checkout has them at its top."""
    in_wheel = _PACKAGE / "data" / folder
    return in_wheel if in_wheel.is_dir() else _PACKAGE.parent / folder
