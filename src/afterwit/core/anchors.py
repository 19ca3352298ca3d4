"""The files that a lesson is about. They live in its `details`, relative to the checkout."""

import re
from collections.abc import Iterable, Mapping
from os.path import lexists
from pathlib import Path, PurePosixPath

MOST_ANCHORS = 20
_NAME = re.compile(r"[\w./@+-]+")


def of(details: Mapping[str, object]) -> list[str]:
    held = details.get("files")
    return [name for name in held if isinstance(name, str) and inside(name)] if isinstance(held, list) else []


def inside(name: str) -> bool:
    path = PurePosixPath(name)
    return bool(path.parts) and not path.is_absolute() and ".." not in path.parts and name.isprintable()


def named(text: str, checkout: Path) -> list[str]:
    """The paths in `text` that exist. A plain word is never taken for one, though a folder may have its name."""
    words = dict.fromkeys(word.rstrip(".").removeprefix("./") for word in _NAME.findall(text))
    paths = (word for word in words if ("/" in word or "." in word) and inside(word))
    return [name for name in paths if lexists(checkout / name)][:MOST_ANCHORS]


def gone(names: Iterable[str], checkout: Path) -> list[str]:
    return [name for name in names if not lexists(checkout / name)]
