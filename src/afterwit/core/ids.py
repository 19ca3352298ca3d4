"""Ids are made by the client, so a write can be repeated, or queued offline, without a round trip."""

import os
import re
from datetime import UTC, datetime, timedelta

from afterwit.core.text import digest

_LESSON_ID = re.compile(r"ctx(-[a-z0-9]+)+|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
MAX_ID_LENGTH = 64


def lesson_id(*seed: object) -> str:
    """Random, or the same every time for the same `seed`."""
    return f"ctx-{_hex(seed)[:12]}"


def is_lesson_id(text: str) -> bool:
    return len(text) <= MAX_ID_LENGTH and _LESSON_ID.fullmatch(text) is not None


def uuid(*seed: object) -> str:
    """A version 4 UUID: random, or the same every time for the same `seed`."""
    raw = _hex(seed)
    return f"{raw[:8]}-{raw[8:12]}-4{raw[13:16]}-a{raw[17:20]}-{raw[20:]}"


def log_id(episode: str, lesson: str) -> int:
    """Names one lesson shown in one episode. It has 53 bits, so JavaScript reads it exactly."""
    return int(digest(episode, lesson), 16) % 2**53


def now() -> str:
    return stamp(datetime.now(UTC))


def ago(span: timedelta) -> str:
    return stamp(datetime.now(UTC) - span)


def stamp(time: datetime | float) -> str:
    """Times are ISO 8601 text in UTC, which sorts in time order in every database. A number is Unix seconds."""
    utc = datetime.fromtimestamp(time, UTC) if isinstance(time, int | float) else time.astimezone(UTC)
    return utc.isoformat(timespec="microseconds")


def _hex(seed: tuple[object, ...]) -> str:
    return digest(*seed) if seed else os.urandom(16).hex()
