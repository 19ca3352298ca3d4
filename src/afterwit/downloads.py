"""Finding a pretrained model's folder, and downloading it the first time."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from afterwit.core.errors import InputError, RunError, first_line
from afterwit.files import write_atomically


def model_folder(name: str, patterns: Sequence[str], optional: Sequence[str] = (), *, advice: str = "") -> Path:
    """`name` is a folder on this machine, or a Hugging Face repository from which `patterns` are fetched.

    `advice` says how to do without it, should the download fail.
    """
    if Path(name).expanduser().is_dir():
        return Path(name).expanduser()
    # Importing the hub's client takes longer than a whole search, so a finished download leaves a note.
    note = user_cache_path("afterwit") / "models" / name.replace("/", "--")
    with suppress(OSError):
        folder = Path(note.read_text(encoding="utf-8"))
        if all(any(folder.glob(pattern)) for pattern in patterns):
            return folder
    folder = _download(name, patterns, optional, advice)
    with suppress(OSError):
        note.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(note, str(folder).encode())
    return folder


def _download(name: str, patterns: Sequence[str], optional: Sequence[str], advice: str) -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import snapshot_download

    try:
        folder = Path(snapshot_download(name, allow_patterns=[*patterns, *optional]))
    except Exception as error:  # the client raises its own errors, its transport's and the system's
        raise RunError(
            f"Could not download '{name}' from Hugging Face ({first_line(error)}). Check the name and the network,"
            f" or give the path of a folder that holds the model. {advice}".rstrip()
        ) from error
    if missing := [pattern for pattern in patterns if not any(folder.glob(pattern))]:
        raise InputError(f"The model '{name}' has no {' or '.join(missing)}, so it cannot be used here.")
    return folder
