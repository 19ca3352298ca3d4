"""A lesson as a file holds it."""

import re
from dataclasses import dataclass

from afterwit.core import ids
from afterwit.core.lessons import Lesson
from afterwit.core.text import digest


@dataclass(frozen=True, slots=True)
class Entry:
    lesson: Lesson
    helpful: float = 0
    harmful: float = 0


def fitted_id(name: str, *seed: object) -> str:
    """Another tool's id in our form. It stays readable, and `seed` tells apart those that look the same."""
    if ids.is_lesson_id(name):
        return name
    return "-".join(["ctx", *re.findall(r"[a-z0-9]+", name.lower()[:40]), digest(name, *seed)[:6]])


def plain_number(value: float) -> float:
    """3, not 3.0."""
    return int(value) if value == int(value) else value
