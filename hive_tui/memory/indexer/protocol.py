"""What the hub and its indexer say to each other, one JSON object a line, over the indexer's pipes."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

Fault = Literal[
    "unavailable",  # the embedder or the Chroma server is away: try again later
    "changed",  # the model or the index is no longer the one that was opened: start afresh
    "damaged",  # the embedded index cannot be trusted: delete it and start afresh
]


class IndexerError(Exception):
    def __init__(self, fault: Fault, message: str) -> None:
        super().__init__(message)
        self.fault = fault


class Open(BaseModel):
    """Get the embedder and its index ready, or check that they still are."""

    op: Literal["open"] = "open"
    embedder: Literal["auto", "ollama", "local"]
    ollama_model: str
    local_model: str
    models: Path
    chroma_url: str
    store_id: str
    wipe: bool = False


class Inventory(BaseModel):
    """List the digests that a collection has vectors for."""

    op: Literal["inventory"] = "inventory"
    collection: str


class Write(BaseModel):
    op: Literal["write"] = "write"
    collection: str
    texts: dict[str, str]  # by digest
    remove: list[str]


class Query(BaseModel):
    op: Literal["query"] = "query"
    collections: list[str]
    text: str
    limit: int
    among: list[str] | None = None  # digests


Call = Open | Inventory | Write | Query


class Request(BaseModel):
    id: int
    call: Call = Field(discriminator="op")


class Opened(BaseModel):
    kind: Literal["ollama", "local"]
    model: str
    location: str


class Download(BaseModel):
    done: int
    total: int


class Reply(BaseModel):
    """The answer to a request; with `download`, only news of one that is still running."""

    id: int
    fault: Fault | None = None
    message: str = ""
    download: Download | None = None
    opened: Opened | None = None
    digests: list[str] = []  # those listed, or those that the embedder refused
    nearest: list[tuple[str, str, float]] = []  # collection, digest, cosine
