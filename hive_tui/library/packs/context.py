"""Always-on context: the packs' `context/` documents, whole and verified, or not at all."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from hive_tui.library.packs import rooted
from hive_tui.library.packs.cache import Active
from hive_tui.library.packs.clients import Client
from hive_tui.library.packs.contents import Contents, kind_of
from hive_tui.library.packs.manifest import delivers
from hive_tui.library.packs.registry import Registry
from hive_tui.link.errors import HiveError

MAX_BYTES = 10_000
ENDINGS = (".md", ".markdown", ".txt")


def always_on(state: Path, place: Path, agent: str | None) -> str:
    """The text for that agent in that folder, from the local cache alone."""
    active = Active.read(state)
    return _render(Registry.read(state), active, place.resolve(), agent, partial(_cached, state, active))


def check(state: Path, registry: Registry, active: Active, fresh: dict[str, Contents]) -> None:
    """Raise unless every agent would get its whole context, wherever one of the fresh packs holds."""

    def read(pack: str, path: str) -> bytes:
        return fresh[pack].files[path].data if pack in fresh else _cached(state, active, pack, path)

    for place in (None, *sorted(registry.workspaces())):
        if any(pack.name in fresh for pack in registry.packs_in(place)):
            for agent in Client:
                _render(registry, active, place, agent, read)


def check_cache(state: Path, registry: Registry, active: Active) -> None:
    """Raise unless every agent gets its whole context everywhere, as things stand."""
    for place in (None, *sorted(registry.workspaces())):
        for agent in Client:
            _render(registry, active, place, agent, partial(_cached, state, active))


def _render(
    registry: Registry,
    active: Active,
    place: Path | None,
    agent: str | None,
    read: Callable[[str, str], bytes],
) -> str:
    audience = registry.audience_in(place)
    documents = {
        f"{path} of pack {pack.name}": read(pack.name, path)
        for pack in reversed(registry.packs_in(place))
        if (copy := active.packs.get(pack.name))
        for path in sorted(copy.hashes)
        if kind_of(path) == "context"
        and path.lower().endswith(ENDINGS)
        and delivers(copy.targets, path, agent, audience)
    }
    text = "\n".join(_text(name, data) for name, data in documents.items())
    if (size := len(text.encode())) > MAX_BYTES:
        raise HiveError(
            f"The always-on context{f' in {place}' if place else ''} would be {size:,} bytes, over the limit of "
            f"{MAX_BYTES:,}, and hive never cuts it. The largest part is "
            f"{max(documents, key=lambda name: len(documents[name]))}: shorten it, or make it a skill."
        )
    return text


def _text(name: str, data: bytes) -> str:
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise HiveError(f"{name} is not UTF-8 text. Save it as UTF-8.") from None


def _cached(state: Path, active: Active, pack: str, path: str) -> bytes:
    copy = active.packs[pack]
    found = rooted.read(state, f"{copy.folder}/{path}")
    if found is None or found.sha256 != copy.hashes[path]:
        raise HiveError(
            f"hive's copy of {path} of pack {pack} is damaged. `hive sync --all --apply` mends it."
        )
    return found.data
