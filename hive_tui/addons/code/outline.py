"""What parsing learns about one file. It depends on the content alone, never on the path."""

from dataclasses import dataclass, field
from typing import Literal

Language = Literal["python", "javascript", "typescript", "tsx", "go", "rust"]

PARSED: dict[str, Language] = {
    ".py": "python",
    ".pyi": "python",
    ".js": "javascript",
    ".jsx": "javascript",
    ".mjs": "javascript",
    ".cjs": "javascript",
    ".ts": "typescript",
    ".mts": "typescript",
    ".cts": "typescript",
    ".tsx": "tsx",
    ".go": "go",
    ".rs": "rust",
}


@dataclass(frozen=True)
class Symbol:
    name: str
    """With what it belongs to: `Cart.total`."""
    kind: str
    line: int
    end_line: int
    signature: str

    @property
    def word(self) -> str:
        return self.name.rpartition(".")[2]


@dataclass(frozen=True)
class Import:
    module: str
    line: int
    member: str = ""
    """Python's `from module import member`, which may be a module too."""


@dataclass(frozen=True)
class Entry:
    kind: str
    name: str
    line: int


@dataclass(frozen=True)
class Outline:
    symbols: list[Symbol] = field(default_factory=list)
    imports: list[Import] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    names: dict[str, tuple[int, ...]] = field(default_factory=dict)
    """The lines on which each identifier is used, as opposed to defined."""
    problem: str = ""
