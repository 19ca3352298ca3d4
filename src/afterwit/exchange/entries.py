"""A lesson as a file holds it."""

import re
from dataclasses import dataclass

from afterwit.core import ids
from afterwit.core.errors import InputError
from afterwit.core.lessons import Lesson
from afterwit.core.text import digest


@dataclass(frozen=True, slots=True)
class Entry:
    lesson: Lesson
    helpful: float = 0
    harmful: float = 0
    text_only: bool = False
    """Whether its format is silent on pins, domains and details."""


def checked(entry: Entry, where: str) -> Entry:
    try:
        entry.lesson.checked()
    except InputError as error:
        raise InputError(f"{where} is wrong. {error}") from None
    return entry


def fitted_id(name: str, *seed: object) -> str:
    return name if ids.is_lesson_id(name) else derived_id(name, *seed)


def derived_id(name: str, *seed: object) -> str:
    """Another tool's id in our form. It stays readable, and `seed` tells apart those that look the same."""
    return "-".join(["ctx", *re.findall(r"[a-z0-9]+", name.lower()[:40]), digest(name, *seed)[:6]])


def plain_number(value: float) -> float:
    """3, not 3.0."""
    return int(value) if value == int(value) else value
