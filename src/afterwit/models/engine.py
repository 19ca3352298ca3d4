"""The process's one loaded local model."""

import ctypes
import json
import platform
import threading
from pathlib import Path
from typing import Any

from afterwit.core.errors import first_line
from afterwit.models.errors import ConfigurationError

CACHE_BYTES = 2 * 2**30
CACHE_BLOCK_TOKENS = 512


class Engine:
    """mistralrs caches each prompt, which makes the next with the same start about three times as quick.

    On a CPU it never evicts one, so memory would grow by up to 100 MB a call. Loading the model again is the only
    way to empty that cache, and is done whenever it is full.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._runner: Any = None
        self._folder: Path | None = None
        self._room = 0

    def send(self, folder: Path, request: Any) -> Any:
        with self._lock:
            if self._folder != folder or self._room <= 0:
                self._runner = self._folder = None
                _return_freed_memory()
                self._runner, self._room = _load(folder), CACHE_BYTES // _bytes_per_token(folder)
                self._folder = folder
            response = self._runner.send_chat_completion_request(request)
            self._room -= -(-response.usage.total_tokens // CACHE_BLOCK_TOKENS) * CACHE_BLOCK_TOKENS
            return response


def _return_freed_memory() -> None:
    """glibc keeps what the old engine's threads freed, where the new one's cannot use it."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def _load(folder: Path) -> Any:
    from mistralrs import Runner, Which

    try:
        return Runner(Which.Plain(model_id=str(folder)), token_source="none")  # type: ignore[arg-type]
    except ValueError as error:
        raise ConfigurationError(f"The model in {folder} could not be loaded: {first_line(error)}") from error


def _bytes_per_token(folder: Path) -> int:
    """A 16-bit key and value for each layer and head."""
    config = json.loads((folder / "config.json").read_bytes())
    config = config.get("text_config", config)
    heads = config["num_attention_heads"]
    width = config.get("num_key_value_heads", heads) * (config.get("head_dim") or config["hidden_size"] // heads)
    return int(4 * config["num_hidden_layers"] * width)
