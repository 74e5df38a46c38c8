"""What pyproject.toml, package.json, go.mod and Cargo.toml say about names and entry points."""

import json
import posixpath
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from hive_tui.addons.code.tree import Tree


@dataclass(frozen=True)
class Declared:
    kind: str
    name: str
    target: str


@dataclass(frozen=True)
class Manifest:
    path: str
    name: str
    entries: list[Declared]

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.path)


def manifests(tree: Tree) -> tuple[list[Manifest], dict[str, str]]:
    """Those that could be read, and what is wrong with the others."""
    found, problems = [], {}
    for path, file in tree.files.items():
        if (read := _READERS.get(posixpath.basename(path))) and not file.source.skipped:
            try:
                name, entries = read(file.source.text)
                found.append(Manifest(path, str(name), list(entries)))
            except (ValueError, TypeError, AttributeError, RecursionError) as error:
                problems[path] = f"{path} is not a valid manifest ({error})"
    return found, problems


def _each(kind: str, table: Any) -> Iterator[Declared]:
    return (Declared(kind, name, str(target)) for name, target in (table or {}).items())


def _pyproject(text: str) -> tuple[str, list[Declared]]:
    whole = tomllib.loads(text)
    project, poetry = whole.get("project", {}), whole.get("tool", {}).get("poetry", {})
    tables = (project.get("scripts"), project.get("gui-scripts"), poetry.get("scripts"))
    entries = [each for table in tables for each in _each("program", table)]
    entries += [each for table in project.get("entry-points", {}).values() for each in _each("plugin", table)]
    return project.get("name", ""), entries


def _package(text: str) -> tuple[str, list[Declared]]:
    whole = json.loads(text)
    name, programs = str(whole.get("name") or ""), whole.get("bin")
    entries = list(_each("program", {name: programs} if isinstance(programs, str) else programs))
    entries += [Declared("library", name, str(whole[key])) for key in ("main", "module") if key in whole]
    scripts = _each("script", whole.get("scripts"))
    return name, entries + [each for each in scripts if each.name in ("start", "dev", "serve")]


def _go_mod(text: str) -> tuple[str, list[Declared]]:
    module = re.search(r'^[ \t]*module[ \t]+"?([^\s"]+)', text, re.MULTILINE)
    return module[1] if module else "", []


def _cargo(text: str) -> tuple[str, list[Declared]]:
    whole = tomllib.loads(text)
    name = whole.get("lib", {}).get("name") or whole.get("package", {}).get("name", "")
    programs = {str(each.get("name")): each.get("path", "") for each in whole.get("bin", [])}
    return name.replace("-", "_"), list(_each("program", programs))


_READERS = {"pyproject.toml": _pyproject, "package.json": _package, "go.mod": _go_mod, "Cargo.toml": _cargo}
