"""A theme file: thirteen colours, from which everything on screen is drawn."""

import tomllib
from dataclasses import dataclass, fields, replace
from difflib import get_close_matches
from pathlib import Path

from textual.color import Color, ColorParseError
from textual.theme import Theme

from hive_tui.console.look.contrast import is_dark
from hive_tui.link.errors import HiveError

_USES = {
    "surface": "surface panel",
    "text": "foreground text block-cursor-foreground block-cursor-blurred-foreground input-cursor-background "
    "input-selection-foreground button-foreground",
    "muted": "text-muted text-disabled foreground-muted foreground-disabled scrollbar-hover",
    "accent": "primary accent border text-primary text-accent scrollbar-active markdown-h1-color markdown-h2-color "
    "markdown-h3-color",
    "selection": "selection block-cursor-background block-cursor-blurred-background block-hover-background "
    "screen-selection-background",
    "background": "background input-cursor-foreground button-color-foreground",
    "border": "border-blurred scrollbar input-selection-background",
    "red": "error text-error",
    "green": "success text-success",
    "yellow": "warning text-warning",
    "blue": "secondary text-secondary",
}


@dataclass(frozen=True)
class Palette:
    description: str
    background: Color
    surface: Color
    selection: Color
    border: Color
    text: Color
    muted: Color
    accent: Color
    red: Color
    green: Color
    yellow: Color
    blue: Color
    magenta: Color
    cyan: Color

    def as_theme(self, name: str) -> Theme:
        """Textual derives tints that can be too faint to read, so each one in use is pinned here."""
        variables = {
            name: getattr(self, field).hex for field, names in _USES.items() for name in names.split()
        }
        return Theme(
            name=name,
            dark=is_dark(self.background),
            primary=self.accent.hex,
            accent=self.accent.hex,
            secondary=self.blue.hex,
            success=self.green.hex,
            warning=self.yellow.hex,
            error=self.red.hex,
            foreground=self.text.hex,
            background=self.background.hex,
            surface=self.surface.hex,
            panel=self.surface.hex,
            variables=variables,
        )


COLOURS = [field.name for field in fields(Palette) if field.name != "description"]


def read_palette(path: Path, bases: dict[str, Palette]) -> Palette:
    """What the file leaves out comes from its `base`, one of `bases`."""
    try:
        written = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        raise HiveError(f"{path} cannot be read as TOML in UTF-8: {error}.") from error
    values = {key.lower(): str(value).strip() for key, value in written.items()}
    description, base = values.pop("description", ""), values.pop("base", "honey").lower()
    colours = {key: _colour(path, key, value) for key, value in values.items()}
    if not bases:
        return Palette(description, **colours)
    if base not in bases:
        raise HiveError(f"{path}: `base` is {base!r}; use one of {', '.join(bases)}.")
    return replace(bases[base], description=description, **colours)


def _colour(path: Path, key: str, value: str) -> Color:
    if key not in COLOURS:
        known = get_close_matches(key, COLOURS, 1) or COLOURS
        raise HiveError(f"{path}: a theme has no field `{key}`; use {', '.join(known)}.")
    try:
        return Color(*Color.parse(value.lower()).rgb)
    except ColorParseError as error:
        raise HiveError(f'{path}: `{key}` is {value!r}; write a colour such as "#f5b53d".') from error
