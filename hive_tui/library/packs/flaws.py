"""Files of a pack that would sync without complaint and then do nothing."""

from collections.abc import Iterator
from pathlib import Path

from hive_tui.core import frontmatter
from hive_tui.library import definitions, presets
from hive_tui.library.packs.contents import Contents, item_of, kind_of
from hive_tui.library.packs.context import ENDINGS
from hive_tui.link.errors import HiveError
from hive_tui.memory.seed_files import seed_of


def flaws(contents: Contents) -> Iterator[str]:
    """A sentence for each, with its path in the pack."""
    paths = [path for path in contents.files if not _is_aside(path)]
    for skill in sorted({item_of(path) for path in paths if kind_of(path) == "skills"}):
        if f"{skill}/SKILL.md" not in contents.files:
            yield f"{skill} is no skill to Claude Code, which looks for skills/NAME/SKILL.md, in capitals."
    for path in paths:
        try:
            _check(path, contents.files[path].data)
        except HiveError as error:
            yield f"{path} cannot be used. {error}"


def _is_aside(path: str) -> bool:
    return Path(path).stem.lower() in ("readme", "license") or "/." in path


def _check(path: str, data: bytes) -> None:
    kind = kind_of(path)
    if kind == "context" and not path.lower().endswith(ENDINGS):
        raise HiveError("Context is read only from .md and .txt files.")
    if kind in ("context", "skills") or not path.lower().endswith(".md"):
        return
    try:
        document = frontmatter.parse(data.decode().replace("\r\n", "\n"))
    except UnicodeDecodeError:
        raise HiveError("The file is not UTF-8 text: save it as UTF-8.") from None
    if kind == "seeds":
        seed_of(path, Path(path), document)
    else:
        (definitions if kind == "agents" else presets).build(document, "pack", Path(path))
