"""Which files count as a project's code, and reading those that have changed."""

import fnmatch
import hashlib
import os
import stat
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from hive_tui.addon import Context, HiveError
from hive_tui.addons.code.outline import PARSED, Language

MOST_FILES = 20_000
MOST_BYTES = 100 * 2**20
LARGEST = 2**20
_MINIFIED = 500  # characters a line, on average

# A list of what to read rather than of what to skip, so that keys and data stay out of the index.
_SEARCHED = frozenset(
    ".bb .c .cc .clj .cljc .cljs .cpp .cs .css .dart .el .erl .ex .exs .graphql .h .hpp .hs .html .java .jl .kt "  # noqa: SIM905
    ".lua .m .md .ml .nix .php .pl .proto .r .rb .rst .scala .scss .sh .sql .svelte .swift .tf .vue .zig".split()
)
_NAMED = frozenset({"pyproject.toml", "package.json", "go.mod", "Cargo.toml", "Makefile", "Dockerfile"})
_FOREIGN = frozenset({"node_modules", "vendor", "site-packages", "__pycache__"})


@dataclass(frozen=True)
class Source:
    path: str
    """From the root, with `/`."""
    text: str
    language: Language | None
    digest: str
    stamp: tuple[int, int, int]
    skipped: str = ""
    """Why it was not read."""


async def root_of(context: Context) -> Path:
    found = await context.git("rev-parse", "--show-toplevel", check=False)
    return context.directory if found.code else Path(os.fsdecode(found.output.removesuffix(b"\n")))


async def listed(context: Context, root: Path) -> Iterable[str]:
    """Lazy outside git, so that a walk runs on the reader's thread and stops at the limit."""
    found = await context.git(
        "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=root, check=False
    )
    return _walk(root) if found.code else found.text.split("\0")[:-1]


async def uncommitted(context: Context, root: Path) -> list[str]:
    options = ("--porcelain", "-z", "--no-renames", "--untracked-files=all")
    found = await context.git("status", *options, cwd=root, check=False)
    if found.code:
        raise HiveError(f"git cannot tell what has changed in {root}; give a `path` or a `symbol`.")
    return sorted({row[3:] for row in found.text.split("\0")[:-1]})


def _walk(root: Path) -> Iterator[str]:
    for count, (folder, folders, names) in enumerate(os.walk(root)):
        if count > MOST_FILES:
            raise HiveError(
                f"{root} is no git repository and has over {MOST_FILES:,} folders; name a `directory`."
            )
        folders[:] = [name for name in folders if name not in _FOREIGN and not name.startswith(".")]
        for name in names:
            yield os.fsencode(Path(folder, name).relative_to(root)).decode(errors="replace")


def read(
    root: Path, paths: Iterable[str], exclude: Sequence[str], known: Mapping[str, Source]
) -> dict[str, Source]:
    """A file whose size and times are as before is not opened."""
    stamps, size = dict[str, tuple[int, int, int]](), 0
    for path in paths:
        if not _wanted(path, exclude):
            continue
        try:
            status = os.lstat(f"{root}/{path}")
        except OSError:
            continue
        if stat.S_ISREG(status.st_mode):  # a link may lead out of the project
            stamps[path] = (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
            size += status.st_size if status.st_size <= LARGEST else 0
        if len(stamps) > MOST_FILES or size > MOST_BYTES:
            raise HiveError(
                f"{root} has more code than the limit of {MOST_FILES:,} files or {MOST_BYTES >> 20} MiB; "
                "leave some out with `exclude` under [addons.code] in config.toml."
            )
    return {
        path: known[path] if path in known and known[path].stamp == stamp else _source(root, path, stamp)
        for path, stamp in sorted(stamps.items())
    }


def _wanted(path: str, exclude: Sequence[str]) -> bool:
    *folders, name = path.split("/")
    suffix = name[name.rfind(".") :].lower()
    return (
        (suffix in PARSED or suffix in _SEARCHED or name in _NAMED)
        and _FOREIGN.isdisjoint(folders)
        and not any(
            fnmatch.fnmatch(path, glob) or path.startswith(f"{glob.rstrip('/')}/") for glob in exclude
        )
    )


def _source(root: Path, path: str, stamp: tuple[int, int, int]) -> Source:
    def skipped(why: str) -> Source:
        return Source(path, "", None, "", stamp, why)

    file = root / path
    if stamp[0] > LARGEST:
        return skipped("is over 1 MiB")
    try:
        if file.resolve() != file:
            return skipped("is behind a link")
        text = file.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        return skipped(f"cannot be read ({error.strerror})")
    if "\0" in text:
        return skipped("is not UTF-8 text")
    language = PARSED.get(PurePosixPath(path).suffix.lower())
    if language and len(text) > 10 * _MINIFIED and len(text) > _MINIFIED * (text.count("\n") + 1):
        return skipped("looks minified")
    digest = hashlib.blake2b(f"{language}\0{text}".encode(), digest_size=16).hexdigest()
    return Source(path, text, language, digest, stamp)
