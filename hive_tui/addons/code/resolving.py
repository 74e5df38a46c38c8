"""Which of the project's files an import means, by each language's usual layout."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from posixpath import basename, dirname, join, normpath, splitext

from hive_tui.addons.code.manifests import Manifest
from hive_tui.addons.code.outline import Import
from hive_tui.addons.code.tree import Tree

_SCRIPTS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts")


def _above(path: str) -> Iterator[str]:
    while path:
        yield (path := dirname(path))


class Resolver:
    def __init__(self, tree: Tree, manifests: list[Manifest]) -> None:
        self._files = tree.files
        self._manifests = defaultdict[str, dict[str, Manifest]](dict)
        for manifest in manifests:
            self._manifests[basename(manifest.path)][manifest.name] = manifest
        self.go_packages = defaultdict[str, list[str]](list)
        for path in tree.files:
            if path.endswith(".go"):
                self.go_packages[dirname(path)].append(path)
        projects = [dirname(path) for path in tree.files if basename(path) in ("pyproject.toml", "setup.py")]
        self._python_roots = [join(folder, inner) for folder in ["", *projects] for inner in ("", "src")]

    def resolve(self, path: str, wanted: Import) -> list[str]:
        match self._files[path].source.language:
            case "python":
                return self.python(path, wanted)
            case "go":
                return self._go(wanted.module)
            case "rust":
                return self._rust(path, wanted.module.split("::"))
            case _:
                return self._script(path, wanted.module)

    def _first(self, candidates: Iterable[str]) -> list[str]:
        return next(([path] for path in map(normpath, candidates) if path in self._files), [])

    def python(self, path: str, wanted: Import) -> list[str]:
        name = wanted.module.lstrip(".")
        if dots := len(wanted.module) - len(name):
            roots = [join(dirname(path), *[".."] * (dots - 1))]
        elif name.partition(".")[0] in sys.stdlib_module_names:
            return []
        else:
            outside = [folder for folder in _above(path) if join(folder, "__init__.py") not in self._files]
            roots = [*outside, *(join(folder, "src") for folder in outside), *self._python_roots]
        parts = name.split(".") if name else []
        return self._first(
            join(root, *module) + ending if module else join(root, "__init__.py")
            for root in roots
            for module in ([[*parts, wanted.member], parts] if wanted.member else [parts])
            for ending in ("/__init__.py", ".py", ".pyi")
        )

    def script_at(self, bases: Iterable[str]) -> list[str]:
        """TypeScript is imported by the name that it has once compiled, and either may leave out its ending."""
        return self._first(
            candidate
            for base in bases
            for stem in [splitext(base)[0] if base.endswith(_SCRIPTS) else base]
            for candidate in [base, *(each + end for each in (stem, join(base, "index")) for end in _SCRIPTS)]
        )

    def _script(self, path: str, module: str) -> list[str]:
        if module.startswith("."):
            return self.script_at([join(dirname(path), module)])
        if module.startswith(("@/", "~/")):
            return self.script_at(join(up, inner, module[2:]) for up in _above(path) for inner in ("src", ""))
        for name in [module, *_above(module.lstrip("/"))]:
            if name and (package := self._manifests["package.json"].get(name)):
                rest = module[len(name) + 1 :]
                mains = [] if rest else [each.target for each in package.entries if each.kind == "library"]
                return self.script_at(
                    join(package.folder, each) for each in [join("src", rest), *mains, rest]
                )
        return []

    def _go(self, module: str) -> list[str]:
        for name in [module, *_above(module.lstrip("/"))]:
            if name and (manifest := self._manifests["go.mod"].get(name)):
                folder = join(manifest.folder, module[len(name) + 1 :]).rstrip("/")
                return [path for path in self.go_packages.get(folder, []) if not path.endswith("_test.go")]
        return []

    def _rust(self, path: str, parts: list[str]) -> list[str]:
        is_root = basename(path) in ("mod.rs", "lib.rs", "main.rs", "build.rs")
        is_target = basename(dirname(path)) in ("bin", "tests", "examples", "benches")
        here = dirname(path) if is_root or is_target else path.removesuffix(".rs")
        if parts[0] == "crate":
            roots = (up for up in _above(path) if self._first([join(up, "lib.rs"), join(up, "main.rs")]))
            here, parts = dirname(path) if is_target else next(roots, dirname(path)), parts[1:]
        elif parts[0] not in ("self", "super") and not self._rust_module(join(here, parts[0])):
            if not (crate := self._manifests["Cargo.toml"].get(parts[0])):
                return []
            here, parts = join(crate.folder, "src"), parts[1:]
        for part in parts:
            here = dirname(here) if part == "super" else here if part == "self" else join(here, part)
        return next(filter(None, map(self._rust_module, [here, *_above(here)])), [path])

    def _rust_module(self, at: str) -> list[str]:
        return self._first([f"{at}.rs", *(join(at, name) for name in ("mod.rs", "lib.rs", "main.rs"))])
