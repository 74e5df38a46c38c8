"""Finding a skill, agent, preset, seed or context document among the added packs, without the network."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from hive_tui.core import frontmatter
from hive_tui.core.text import one_line
from hive_tui.library.packs import sources
from hive_tui.library.packs.contents import item_of, kind_of
from hive_tui.library.packs.registry import Pack, Registry
from hive_tui.link.errors import HiveError


@dataclass(frozen=True)
class Match:
    pack: str
    kind: str
    name: str
    path: str
    description: str


def search(state: Path, query: str) -> tuple[list[Match], list[str]]:
    """What has every word, best first, and a sentence for each pack that could not be read."""
    words = query.casefold().split()
    scored: list[tuple[int, Match]] = []
    problems = []
    for pack in Registry.read(state).packs:
        try:
            for match, text in _documents(state, pack):
                fields = {8: match.name, 4: f"{match.description} {match.path} {pack.name}", 1: text}
                folded = {weight: field.casefold() for weight, field in fields.items()}
                scores = [sum(weight for weight, field in folded.items() if word in field) for word in words]
                if all(scores):
                    scored.append((sum(scores), match))
        except HiveError as error:
            problems.append(str(error))
    return [match for _, match in sorted(scored, key=lambda pair: -pair[0])], problems


def _documents(state: Path, pack: Pack) -> Iterator[tuple[Match, str]]:
    for path, file in sources.as_last_fetched(state, pack).files.items():
        is_skill = kind_of(path) == "skills"
        if path.lower().endswith("/skill.md" if is_skill else ".md"):
            text = file.data.decode("utf-8-sig", errors="replace")
            name = PurePosixPath(item_of(path)).name if is_skill else PurePosixPath(path).stem
            yield Match(pack.name, kind_of(path).removesuffix("s"), name, path, _description(text)), text


def _description(text: str) -> str:
    try:
        document = frontmatter.parse(text)
        lead = document.text("description") or document.text("title") or document.body
    except HiveError:
        return ""
    return one_line(lead.strip().partition("\n")[0].lstrip("# "), 200)
