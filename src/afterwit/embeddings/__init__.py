"""Text as unit vectors, computed on this machine."""

from afterwit.embeddings.embedder import Embedder, Vectors, open_embedder

__all__ = ["Embedder", "Vectors", "open_embedder"]
