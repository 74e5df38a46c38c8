"""Carrying out the hub's requests. One process serves one embedder and its index."""

import re
import threading
from collections.abc import Callable
from pathlib import Path

from hive_tui.memory.indexer.embedder import Embedder
from hive_tui.memory.indexer.protocol import (
    Download,
    IndexerError,
    Inventory,
    Open,
    Opened,
    Query,
    Reply,
    Request,
    Write,
)
from hive_tui.memory.indexer.vectors import EmbeddedVectors, ServedVectors, Vectors, short_hash


class Worker:
    _embedder: Embedder
    _vectors: Vectors

    def __init__(self, root: Path, send: Callable[[Reply], None], writing: threading.Lock) -> None:
        self._root, self._send, self._writing = root, send, writing
        self._index = ""

    def handle(self, request: Request) -> Reply:
        match call := request.call:
            case Open():
                return Reply(id=request.id, opened=self._open(request.id, call))
            case Inventory():
                return Reply(id=request.id, digests=self._vectors.digests(call.collection))
            case Write():
                return Reply(id=request.id, digests=self._write(call))
            case Query():
                vector = self._embedder.query(call.text)
                nearest = [
                    (name, digest, cosine)
                    for name in call.collections
                    for digest, cosine in self._vectors.nearest(name, vector, call.limit, call.among).items()
                ]
                return Reply(id=request.id, nearest=nearest)

    def _open(self, request_id: int, call: Open) -> Opened:
        embedder = self._choose(request_id, call)
        index = f"{embedder.kind}-{short_hash(embedder.fingerprint)}"
        if self._index not in ("", index):
            raise IndexerError("changed", "The embedding model has changed.")
        if call.chroma_url:
            prefix = f"hive-{re.sub(r'[^a-z0-9]', '', call.store_id)}-{index}"
            self._vectors = ServedVectors(call.chroma_url, prefix, call.wipe)
        elif not self._index:
            with self._writing:
                self._vectors = EmbeddedVectors(self._root / index, call.wipe)
        self._embedder, self._index = embedder, index
        return Opened(kind=embedder.kind, model=embedder.model, location=self._vectors.location)

    def _choose(self, request_id: int, call: Open) -> Embedder:
        """Imports late: each embedder's libraries cost tens of MiB."""
        if call.embedder != "local":
            from hive_tui.memory.indexer.served import OllamaEmbedder

            try:
                return OllamaEmbedder(call.ollama_model)
            except IndexerError:
                if call.embedder == "ollama":
                    raise
        from hive_tui.memory.indexer.local import LocalEmbedder

        def progress(done: int, total: int) -> None:
            self._send(Reply(id=request_id, download=Download(done=done, total=total)))

        return LocalEmbedder(call.local_model, call.models, progress)

    def _write(self, call: Write) -> list[str]:
        """The digests of the texts that the embedder refused."""
        embedded = self._embedder.documents(list(call.texts.values())) if call.texts else []
        vectors = {
            key: vector for key, vector in zip(call.texts, embedded, strict=True) if vector is not None
        }
        with self._writing:
            self._vectors.write(call.collection, vectors, call.remove)
        return [digest for digest in call.texts if digest not in vectors]
