"""The themes on offer: those that ship with hive, and the user's own over them."""

from contextlib import suppress
from pathlib import Path

from hive_tui.console.look.palette import Palette, read_palette
from hive_tui.core.data import shipped
from hive_tui.link.errors import HiveError

DEFAULT = "honey"


class Catalogue:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._built_in = {path.stem: read_palette(path, {}) for path in _files(shipped("themes"))}
        self._stamps: dict[Path, tuple[int, int]] = {}
        self.palettes: dict[str, Palette] = dict(self._built_in)
        self.problems: list[str] = []
        self.reload()

    def reload(self) -> bool:
        """Whether a file of the user's has changed. One that has broken keeps its last good colours."""
        stamps = {}
        for path in _files(self.folder):
            with suppress(OSError):  # an editor may be replacing it
                stat = path.stat()
                stamps[path] = (stat.st_mtime_ns, stat.st_size)
        if stamps == self._stamps:
            return False
        before, self._stamps = self.palettes, stamps
        self.palettes, self.problems = dict(self._built_in), []
        for path in stamps:
            name = path.stem.lower()
            try:
                self.palettes[name] = read_palette(path, self._built_in)
            except HiveError as error:
                self.problems.append(str(error))
                if name in before:
                    self.palettes[name] = before[name]
        return True


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() == ".toml")
