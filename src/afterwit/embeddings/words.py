"""An embedder that needs no download: it knows spelling, and nothing of meaning."""

from collections.abc import Iterable, Sequence
from zlib import crc32

import numpy as np

from afterwit.core.words import terms
from afterwit.embeddings.embedder import Vectors

DIMENSIONS = 512


class WordEmbedder:
    """Signed feature hashing of a text's terms (Weinberger et al., 2009)."""

    name = "words"

    def embed(self, texts: Sequence[str]) -> Vectors:
        return np.stack([_hashed(terms(text), DIMENSIONS) for text in texts])


def _hashed(words: Iterable[str], dimensions: int) -> Vectors:
    vector = np.zeros(dimensions, np.float32)
    for word in words:
        code = crc32(word.encode(errors="replace"))
        vector[code % dimensions] += 1 if code >> 31 else -1
    vector /= np.linalg.norm(vector) or 1
    return vector
