"""One embedder's vectors in Chroma, embedded or on a server.

Each of hive's collections is a Chroma collection, so a scoped search needs no filter. A vector's id is the
digest of its text, so it can be missing or left over but never wrong.
"""

import hashlib
import json
import shutil
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import chromadb
import numpy as np
from chromadb.api import ClientAPI
from chromadb.config import Settings
from chromadb.errors import NotFoundError

from hive_tui.core.text import one_line
from hive_tui.memory.indexer.embedder import Vector
from hive_tui.memory.indexer.protocol import IndexerError

_PAGE = 5000  # Chroma takes at most 5461 ids a call


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


class Vectors(ABC):
    location: str
    _client: ClientAPI

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._creating = threading.Lock()
        self._collections: dict[str, chromadb.Collection] = {}

    def digests(self, name: str) -> list[str]:
        found: list[str] = []
        with self._guarded():
            collection = self._collection(name)
            while page := collection.get(include=[], limit=_PAGE, offset=len(found))["ids"]:
                found += page
        return found

    def write(self, name: str, vectors: dict[str, Vector], remove: list[str]) -> None:
        with self._guarded():
            if vectors:
                self._collection(name).upsert(ids=list(vectors), embeddings=np.stack(list(vectors.values())))
            if remove:
                self._collection(name).delete(ids=remove)

    def nearest(self, name: str, vector: Vector, limit: int, among: list[str] | None) -> dict[str, float]:
        with self._guarded():
            collection = self._collection(name)
            # Chroma fails a query that names an id it lacks.
            among = collection.get(ids=among, include=[])["ids"] if among else among
            if among == []:
                return {}
            found = collection.query(vector, ids=among, n_results=limit, include=["distances"])
        distances = found["distances"] or [[]]
        return {digest: 1 - far for digest, far in zip(found["ids"][0], distances[0], strict=True)}

    def _collection(self, name: str) -> chromadb.Collection:
        with self._creating:
            if name not in self._collections:
                self._collections[name] = self._client.get_or_create_collection(
                    f"{self._prefix}-{short_hash(name)}",
                    configuration={"hnsw": {"space": "cosine"}},
                    embedding_function=None,
                )
            return self._collections[name]

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except IndexerError:
            raise
        except BaseException as error:  # a panic in Chroma's Rust is not an Exception
            raise self._explain(error) from error

    @abstractmethod
    def _explain(self, error: BaseException) -> IndexerError: ...


class EmbeddedVectors(Vectors):
    """Chroma may read a file that was cut short without complaint, so each file's size is kept and checked."""

    def __init__(self, folder: Path, wipe: bool) -> None:
        super().__init__("hive")
        self.location = str(folder)
        self._folder, self._ledger = folder, folder / "sizes.json"
        if wipe or not self._whole():
            shutil.rmtree(folder, ignore_errors=True)
        with self._guarded():
            self._client = chromadb.PersistentClient(folder, Settings(anonymized_telemetry=False))
            self._record_sizes()

    def write(self, name: str, vectors: dict[str, Vector], remove: list[str]) -> None:
        if not self._whole():
            raise IndexerError("damaged", "A file of the index was cut short or deleted.")
        with self._guarded():
            self._ledger.unlink()  # killed from here on, we may leave files half written
            super().write(name, vectors, remove)
            self._record_sizes()

    def close(self) -> None:
        self._client.close()  # type: ignore[attr-defined]

    def _record_sizes(self) -> None:
        files = [self._folder / "chroma.sqlite3", *self._folder.glob("*/*")]
        sizes = {str(file.relative_to(self._folder)): file.stat().st_size for file in files}
        self._ledger.write_text(json.dumps(sizes))

    def _whole(self) -> bool:
        try:
            sizes: dict[str, int] = json.loads(self._ledger.read_text())
            return all((self._folder / name).stat().st_size >= size for name, size in sizes.items())
        except (OSError, ValueError):
            return False

    def _explain(self, error: BaseException) -> IndexerError:
        return IndexerError("damaged", f"The index could not be used ({one_line(str(error))}).")


class ServedVectors(Vectors):
    def __init__(self, url: str, prefix: str, wipe: bool) -> None:
        super().__init__(prefix)
        parts = urlsplit(url)
        self.location = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
        with self._guarded():
            self._client = chromadb.HttpClient(url, settings=Settings(anonymized_telemetry=False))
            for collection in self._client.list_collections() if wipe else ():
                if collection.name.startswith(prefix):
                    self._client.delete_collection(collection.name)

    def _explain(self, error: BaseException) -> IndexerError:
        if isinstance(error, NotFoundError):
            return IndexerError("changed", f"The Chroma server at {self.location} has lost the index.")
        problem = f"The Chroma server at {self.location} is not answering ({one_line(str(error), 80)})"
        return IndexerError("unavailable", f"{problem}; start it, or check memory.chroma_url.")
