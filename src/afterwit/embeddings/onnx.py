"""Sentence embeddings from an ONNX export, mean-pooled."""

import os
from collections.abc import Sequence
from functools import cached_property
from hashlib import shake_128
from pathlib import Path
from typing import Any

import numpy as np

from afterwit.core.errors import InputError
from afterwit.core.words import terms
from afterwit.downloads import model_folder
from afterwit.embeddings.embedder import Vectors

DEFAULT_WEIGHTS = "onnx/model_quantized.onnx"
MAX_TOKENS = 256
MAX_CHARACTERS = MAX_TOKENS * 16
THREADS_FROM = 32
ENGLISH_VOCABULARY = 60_000
"""Multilingual models know several times as many tokens."""
LAST_LATIN = "\u024f"


class OnnxEmbedder:
    """`name` is a repository or folder, optionally followed by `#` and the weights' path inside it."""

    def __init__(self, name: str) -> None:
        self._source, _, weights = name.partition("#")
        self._files = ["tokenizer.json", weights or DEFAULT_WEIGHTS]
        self._given = self.name = name
        # A folder keeps its name when another model is put in it.
        if (local := Path(self._source).expanduser() / self._files[1]).is_file():
            self.name += f" ({local.stat().st_size} bytes, changed at {local.stat().st_mtime_ns})"

    def embed(self, texts: Sequence[str]) -> Vectors:
        # One text per run: int8 scales are chosen per batch, so batching would let texts change each other.
        self._loaded  # noqa: B018 - load once, before any thread needs it
        if len(texts) < THREADS_FROM:
            return np.stack([self._embed(text) for text in texts])
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(min(8, os.cpu_count() or 1)) as pool:
            return np.stack(list(pool.map(self._embed, texts)))

    def _embed(self, text: str) -> Vectors:
        tokenizer, session, inputs = self._loaded
        ids = np.array([tokenizer.encode(text[:MAX_CHARACTERS]).ids], np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vector: Vectors = session.run(None, {name: feed[name] for name in inputs})[0][0].mean(axis=0)
        vector /= np.linalg.norm(vector)
        if not text.isascii() and tokenizer.get_vocab_size() <= ENGLISH_VOCABULARY:
            return _with_other_scripts(vector, text[:MAX_CHARACTERS])
        return vector

    @cached_property
    def _loaded(self) -> tuple[Any, Any, list[str]]:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        files = self._files
        folder = model_folder(self._source, files, advice="With no network, run `afterwit config set embedder words`.")
        if missing := [file for file in files if not (folder / file).is_file()]:
            raise InputError(f"The embedder '{self._given}' has no {' or '.join(missing)}.")
        tokenizer = Tokenizer.from_file(folder / files[0])
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=MAX_TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a short text gains nothing from more, and idle ones spin
        session = onnxruntime.InferenceSession(folder / files[1], options, ["CPUExecutionProvider"])
        return tokenizer.compile(), session, [node.name for node in session.get_inputs()]


def _with_other_scripts(vector: Vectors, text: str) -> Vectors:
    """To an English model all Chinese looks alike, so words in other scripts stand for themselves instead."""
    words = terms(text)
    if foreign := [word for word in words if LAST_LATIN < word[0] < "\u1e00" or word[0] > "\u1eff"]:
        share = len(foreign) / len(words)
        vector = (1 - share) * vector + share * _projected(foreign, len(vector))
        vector /= np.linalg.norm(vector) or 1
    return vector


def _projected(words: Sequence[str], dimensions: int) -> Vectors:
    """Each word is a sign in every dimension. With one dimension each, a single collision would make texts alike."""
    noise = b"".join(shake_128(word.encode(errors="replace")).digest(dimensions) for word in words)
    vector: Vectors = np.where(np.frombuffer(noise, np.int8) < 0, -1, 1).reshape(len(words), -1).sum(axis=0, dtype="f4")
    vector /= np.linalg.norm(vector) or 1
    return vector
