"""The answers of `structure` and `entry_points`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from posixpath import basename, commonpath, dirname, join, splitext
from typing import Any

from hive_tui.addons.code.graph import Graph, reach
from hive_tui.addons.code.outline import Import

_TEST = re.compile(r"(^|/)(tests?|__tests__|spec)/|(^|/)(test_|conftest\.)[^/]*$|[._](test|spec)\.[^/]+$")
_NAMES_A_FILE = 12


def is_test(path: str) -> bool:
    return bool(_TEST.search(path))


def cut(limit: int, **lists: Sequence[object]) -> dict[str, Any]:
    """The start of each list, and under `left_out` how many more each has."""
    left_out = {name: len(rows) - limit for name, rows in lists.items() if len(rows) > limit}
    return {name: rows[:limit] for name, rows in lists.items()} | ({"left_out": left_out} if left_out else {})


def structure(graph: Graph, at: str, limit: int) -> dict[str, Any]:
    """One file's definitions, or one level of a folder."""
    files, paths, known = graph.tree.files, graph.tree.under(at), graph.tree.problems() | graph.problems
    problems = [known[path] for path in paths if path in known]
    if at in files:
        file = files[at]
        if not file.source.language and not file.source.skipped:
            problems.append(f"{at} is searched, but its language is not parsed")
        return {"path": at, **cut(limit, symbols=file.outline.symbols, problems=problems)}
    lines = {path: len(files[path].source.text.splitlines()) for path in paths}
    languages, inside = Counter[str](), defaultdict[str, list[str]](list)
    for path in paths:
        languages[files[path].source.language or splitext(path)[1][1:] or basename(path)] += lines[path]
        inside[join(at, path[len(at) :].lstrip("/").partition("/")[0])].append(path)
    folders = [
        {
            "path": commonpath(map(dirname, held)),
            "files": len(held),
            "lines": sum(lines[each] for each in held),
        }
        for child, held in inside.items()
        if child not in files
    ]
    listed = [
        {"path": path, "lines": lines[path], "defines": _defines(graph, path)}
        for path in inside
        if path in files
    ]
    central = Counter({path: len(graph.importers[path]) for path in paths if graph.importers[path]})
    return {
        "path": at or ".",
        "lines": dict(languages.most_common()),
        **cut(limit, folders=folders, files=listed, problems=problems),
        "most_imported": dict(central.most_common(10)),
    }


def _defines(graph: Graph, path: str) -> list[str]:
    symbols = graph.tree.files[path].outline.symbols
    names = [each.name for each in symbols if "." not in each.name and each.kind != "variable"]
    public = [name for name in names if not name.startswith("_")]
    return public[:_NAMES_A_FILE] + ["…"] * (len(public) > _NAMES_A_FILE)


@dataclass(frozen=True)
class EntryPoint:
    kind: str
    name: str
    path: str
    line: int | None = None
    declared_in: str | None = None
    target: str | None = None


def entry_points(graph: Graph, about: list[str] | None, limit: int) -> dict[str, Any]:
    rows = [
        {key: value for key, value in vars(each).items() if value} for each in _entry_points(graph, about)
    ]
    heuristic = "Those without `declared_in` are recognised by their form, so a framework's may be missing."
    return cut(limit, entry_points=rows, problems=list(graph.problems.values())) | {"heuristic": heuristic}


def _entry_points(graph: Graph, about: list[str] | None) -> list[EntryPoint]:
    """All of them; or those that lead to the files of `about`, the nearest to the best match first."""
    found = list(_declared(graph))
    for path, file in graph.tree.files.items():
        if not is_test(path):
            entries = [EntryPoint(each.kind, each.name, path, each.line) for each in file.outline.entries]
            if basename(path) == "__main__.py" and not any(each.kind == "main" for each in entries):
                entries.append(EntryPoint("main", "__main__", path, 1))
            found += entries
    if about is None:
        return sorted(found, key=lambda each: (not each.declared_in, each.kind != "main"))
    distances: dict[str, tuple[int, int]] = {}
    for place, path in enumerate(about):
        for near, depth in [(path, 0), *((each.path, each.depth) for each in reach(graph.importers, [path]))]:
            distances.setdefault(near, (place, depth))
    return sorted((each for each in found if each.path in distances), key=lambda each: distances[each.path])


def _declared(graph: Graph) -> Iterator[EntryPoint]:
    for manifest in graph.manifests:
        for each in manifest.entries:
            if manifest.path.endswith("pyproject.toml"):
                files = graph.resolver.python(manifest.path, Import(each.target.partition(":")[0].strip(), 0))
            else:
                words = [word for word in each.target.split() if "." in word]
                files = graph.resolver.script_at(join(manifest.folder, word) for word in words)
            yield EntryPoint(
                each.kind, each.name, (files or [manifest.path])[0], None, manifest.path, each.target
            )
