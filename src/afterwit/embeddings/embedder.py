"""The embedder seam, and choosing one by name."""

from collections.abc import Sequence
from functools import cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Stored with each vector: those of two embedders are never compared."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One row of unit length for each of one or more texts. A row depends on its own text alone."""


@cache
def open_embedder(name: str) -> Embedder:
    """One embedder per name and process. Nothing is loaded until the first text is embedded."""
    if name == "words":
        from afterwit.embeddings.words import WordEmbedder

        return WordEmbedder()
    from afterwit.embeddings.onnx import OnnxEmbedder

    return OnnxEmbedder(name)
