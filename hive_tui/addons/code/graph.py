"""Which file needs which."""

import functools
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from posixpath import dirname

from hive_tui.addons.code.manifests import manifests
from hive_tui.addons.code.resolving import Resolver
from hive_tui.addons.code.tree import Tree

Edges = Mapping[str, set[str]]


@dataclass(frozen=True)
class Reached:
    path: str
    depth: int
    via: str


class Graph:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.manifests, self.problems = manifests(tree)
        self.resolver = Resolver(tree, self.manifests)
        self.imports: Edges = {path: set() for path in tree.files}
        self.importers: Edges = {path: set() for path in tree.files}
        self.outside: Edges = {path: set() for path in tree.files}
        for path, file in tree.files.items():
            for wanted in file.outline.imports:
                targets = self.resolver.resolve(path, wanted)
                if not targets:
                    self.outside[path].add(wanted.module)
                elif file.source.language == "go":
                    self._join(path, self._named_by(path, dirname(targets[0])) & set(targets) or targets)
                else:
                    self._join(path, targets)
            if file.source.language == "go":
                self._join(path, self._named_by(path, dirname(path)))

    def _join(self, path: str, targets: Iterable[str]) -> None:
        for target in set(targets) - {path}:
            self.imports[path].add(target)
            self.importers[target].add(path)

    def _named_by(self, path: str, package: str) -> set[str]:
        """Go imports whole folders, and its own not at all, so the names in use tell which files are meant."""
        defined = self._go_names.get(package, {})
        found = {each for name in self.tree.files[path].outline.names for each in defined.get(name, ())}
        return {each for each in found if path.endswith("_test.go") or not each.endswith("_test.go")}

    @functools.cached_property
    def _go_names(self) -> dict[str, dict[str, list[str]]]:
        packages = defaultdict[str, dict[str, list[str]]](dict)
        for package, paths in self.resolver.go_packages.items():
            for path in paths:
                for symbol in self.tree.files[path].outline.symbols:
                    packages[package].setdefault(symbol.word, []).append(path)
        return packages


@functools.lru_cache(maxsize=4)
def graph_of(tree: Tree) -> Graph:
    return Graph(tree)


def reach(edges: Edges, start: Iterable[str], depth: int | None = None) -> list[Reached]:
    """Nearest first, and without the files of `start`."""
    edge = sorted(start)
    seen, found, level = set(edge), list[Reached](), 0
    while edge and level != depth:
        level += 1
        ahead = {each: via for via in reversed(edge) for each in edges[via] - seen}
        edge = sorted(ahead)
        seen.update(edge)
        found += [Reached(path, level, ahead[path]) for path in edge]
    return found
