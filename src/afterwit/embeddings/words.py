"""An embedder that needs no download: it knows spelling, and nothing of meaning."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from afterwit.core.words import terms
from afterwit.embeddings.embedder import Vectors

DIMENSIONS = 512


class WordEmbedder:
    """Signed feature hashing of a text's terms (Weinberger et al., 2009)."""

    name = "words"

    def embed(self, texts: Sequence[str]) -> Vectors:
        vectors = np.zeros((len(texts), DIMENSIONS), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            for term in terms(text):
                code = crc32(term.encode(errors="replace"))
                vector[code % DIMENSIONS] += 1 if code >> 31 else -1
            vector /= np.linalg.norm(vector) or 1
        return vectors
