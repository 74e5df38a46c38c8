"""hive's own copy of each pack's agents, presets, seeds and context, as of the last apply.

A copy's folder is named for its contents, and one pointer file says which copies are in use. So a reader
needs no lock, no network and no source, and never sees half of an update.
"""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel

from hive_tui.library.packs.contents import KINDS, Contents, digest, item_of, kind_of
from hive_tui.library.packs.journal import Step, rewrite
from hive_tui.library.packs.manifest import Target
from hive_tui.library.packs.registry import Pack, Registry
from hive_tui.library.packs.rooted import Content
from hive_tui.library.packs.stored import Stored

ACTIVE = "active.json"


class Copy(BaseModel):
    revision: str
    folder: str
    description: str
    counts: dict[str, int]
    hashes: dict[str, str]
    targets: list[Target]

    @classmethod
    def of(cls, contents: Contents) -> Self:
        kept = _kept(contents)
        return cls(
            revision=contents.revision,
            folder=f"cache/{contents.pack.name}/{digest(kept)}",
            description=contents.manifest.description,
            counts=counts(contents),
            hashes={path: file.sha256 for path, file in kept.items()},
            targets=contents.manifest.targets,
        )


class Active(Stored):
    if_damaged = "Delete it, then run `hive sync --all --apply`."

    packs: dict[str, Copy] = {}

    @classmethod
    def read(cls, state: Path) -> Self:
        return cls.load(state, ACTIVE)


@dataclass(frozen=True)
class PackFolder:
    pack: Pack
    path: Path


def folders(
    state: Path, kind: Literal["agents", "presets", "seeds"], project: Path | None
) -> list[PackFolder]:
    """That folder of each synced pack that holds in the project, the one that outranks the others first."""
    active = Active.read(state).packs
    packs = [pack for pack in Registry.read(state).packs_of(project) if pack.name in active]
    found = [PackFolder(pack, state / active[pack.name].folder / kind) for pack in packs]
    return [folder for folder in found if folder.path.is_dir()]


def counts(contents: Contents) -> dict[str, int]:
    """How many skills, presets and so on it has. A README beside the skills is not one."""
    items = {item_of(path) for path in contents.files if path.lower().endswith(".md")}
    kinds = [kind_of(item) for item in items if kind_of(item) != "skills" or item not in contents.files]
    return {kind: kinds.count(kind) for kind in KINDS if kind in kinds}


def copy_steps(state: Path, contents: Contents, copy: Copy) -> list[Step]:
    """Write the copy, or mend it."""
    wanted: dict[str, Content | None] = dict(_kept(contents))
    for found in (state / copy.folder).rglob("*"):
        if found.is_file():
            wanted.setdefault(found.relative_to(state / copy.folder).as_posix(), None)
    return [step for path, file in wanted.items() for step in rewrite(state, f"{copy.folder}/{path}", file)]


def prune(state: Path, *in_use: Active) -> None:
    keep = {state / copy.folder for active in in_use for copy in active.packs.values()}
    for folder in set(state.glob("cache/*/*")) - keep:
        shutil.rmtree(folder, ignore_errors=True)


def _kept(contents: Contents) -> dict[str, Content]:
    return {path: Content(file.data) for path, file in contents.files.items() if kind_of(path) != "skills"}
