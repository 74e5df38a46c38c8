"""What the indexer needs of an embedder."""

from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]


class Embedder(Protocol):
    kind: Literal["ollama", "local"]
    model: str
    fingerprint: str  # differs whenever the vectors might, so it names the index

    def query(self, text: str) -> Vector: ...

    def documents(self, texts: list[str]) -> list[Vector | None]:
        """None for a text that the model refuses."""


def unit(vector: Vector) -> Vector:
    return (vector / max(float(np.linalg.norm(vector)), 1e-9)).astype(np.float32)
