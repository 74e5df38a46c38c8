"""What one revision of a pack holds, read into memory and checked before anything is planned."""

import hashlib
import os
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from hive_tui.library.packs import rooted
from hive_tui.library.packs.manifest import MANIFEST, Manifest
from hive_tui.library.packs.registry import Pack
from hive_tui.library.packs.rooted import Content
from hive_tui.link.errors import HiveError

KINDS = ("skills", "agents", "presets", "seeds", "context")
MAX_FILES = 10_000
MAX_BYTES = 100 * 2**20
_LITTER = {".git", ".gitkeep", ".DS_Store", "Thumbs.db", "desktop.ini", "__pycache__"}


@dataclass(frozen=True)
class Contents:
    pack: Pack
    revision: str
    manifest: Manifest
    files: dict[str, Content]


def kind_of(path: str) -> str:
    return path.partition("/")[0]


def item_of(path: str) -> str:
    """The thing that a file is part of: a skill's folder, or else the file itself."""
    return "/".join(path.split("/")[:2]) if kind_of(path) == "skills" else path


def digest(files: dict[str, Content]) -> str:
    listing = "".join(f"{file.sha256} {file.executable} {path}\n" for path, file in sorted(files.items()))
    return hashlib.sha256(listing.encode()).hexdigest()[:16]


def read_files(folder: Path, manifest: Manifest) -> dict[str, Content]:
    files = {}
    for path, on_disk in _listed(folder).items():
        found = rooted.read(folder, on_disk)
        if found is None:
            raise HiveError(f"{path} vanished while hive read the pack. Try again.")
        files[path] = Content(found.data, 0o755 if found.executable else 0o644)
    if manifest.hashes is not None:
        _check_hashes(files, manifest.hashes)
    present = {*files, *(above for path in files for above in rooted.folders_above(path))}
    for named in (path for target in manifest.targets for path in target.paths):
        if named not in present:
            raise HiveError(f"A target in {MANIFEST} names {named}, which is not in the pack. Correct it.")
    return files


def _listed(folder: Path) -> dict[str, str]:
    """Each file's path in the pack and on disk; they differ for a folder named `Skills`."""
    listed: dict[str, str] = {}
    spellings: dict[str, str] = {}
    size = 0
    for top in _entries(folder):
        if top.name.lower() not in KINDS or top.is_file():
            continue
        for on_disk, file_size in _walk(top, top.name):
            path = top.name.lower() + on_disk[len(top.name) :]
            rooted.parts(path)
            twin = spellings.setdefault(unicodedata.normalize("NFC", path).casefold(), on_disk)
            if twin != on_disk:
                raise HiveError(f"{twin} and {on_disk} would be one file on macOS. Rename one of them.")
            listed[path] = on_disk
            size += file_size
            if len(listed) > MAX_FILES or size > MAX_BYTES:
                raise HiveError(f"It is over the limit of {MAX_FILES:,} files or 100 MiB. Split it up.")
    return listed


def _entries(folder: Path | str) -> list[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        kept = [each for each in entries if each.name not in _LITTER and not each.name.startswith("._")]
    return sorted(kept, key=lambda entry: entry.name)


def _walk(entry: os.DirEntry[str], path: str) -> Iterator[tuple[str, int]]:
    if entry.is_dir(follow_symlinks=False):
        for inner in _entries(entry.path):
            yield from _walk(inner, f"{path}/{inner.name}")
    elif entry.is_file(follow_symlinks=False):
        yield path, entry.stat().st_size
    else:
        kind = "a link" if entry.is_symlink() else "a special file"
        raise HiveError(f"{path} is {kind}, and a pack holds only plain files. Put a copy in its place.")


def _check_hashes(files: dict[str, Content], hashes: dict[str, str]) -> None:
    for path in sorted(files.keys() | hashes.keys()):
        if path not in files:
            problem = "has a hash but is not in the pack"
        elif path not in hashes:
            problem = "has no hash"
        elif files[path].sha256 != hashes[path]:
            problem = "does not match its hash"
        else:
            continue
        raise HiveError(f"{path} {problem}. Ask the pack's owners to check it and update {MANIFEST}.")
