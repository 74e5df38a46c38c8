"""Changing one value in a config file, and leaving the rest as the user wrote it."""

from pathlib import Path

from hive_tui.link.errors import HiveError
from hive_tui.link.place import write_whole


def set_value(path: Path, table: str, key: str, value: str) -> None:
    import tomlkit  # only now, for the console's start
    from tomlkit.exceptions import TOMLKitError

    path = path.resolve()  # it may be a link into the user's dotfiles
    try:
        document = tomlkit.parse(path.read_bytes().decode("utf-8-sig") if path.exists() else "")
        document.setdefault(table, tomlkit.table())[key] = value
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_whole(path, tomlkit.dumps(document).encode())
    except (OSError, UnicodeError, TOMLKitError, TypeError) as error:
        raise HiveError(
            f"`{table}.{key}` cannot be saved in {path} ({error}); set it there by hand."
        ) from None
