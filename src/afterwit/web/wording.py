"""Numbers, times and names as a page writes them."""

import json
import re
from datetime import UTC, datetime
from typing import Any

from markupsafe import Markup

from afterwit.core.lessons import Lesson
from afterwit.core.text import count

MOST_SHOWN = 20_000
_UNSEEN = re.compile(r"[\u200b\u202a-\u202e\u2060\u2066-\u2069\ufeff\U000e0000-\U000e007f]")


def percent(share: float) -> str:
    return f"{share:.0%}" if share in (0, 1) or 0.005 < share < 0.995 else f"{share:.1%}"


def points(gain: float) -> str:
    return signed(100 * gain)


def signed(number: float) -> str:
    return f"{number:+,.1f}".replace("-", "\N{MINUS SIGN}") if round(number, 1) else "0.0"


def figure(number: float) -> str:
    return f"{number:,.0f}" if abs(number) >= 100 else f"{number:.3g}"


def compact(number: float) -> str:
    size, suffix = next((unit for unit in ((1e9, "B"), (1e6, "M"), (1e3, "k")) if number >= 0.9995 * unit[0]), (1, ""))
    return f"{number / size:.3g}{suffix}"


def dollars(cost: float | None) -> str:
    return "unknown" if cost is None else f"${cost:,.4f}" if 0 < cost < 0.01 else f"${cost:,.2f}"


def duration(ms: float | None) -> str:
    if ms is None:
        return ""
    if ms < 1:
        return "<1 ms"
    return f"{ms:.0f} ms" if ms < 1_000 else f"{ms / 1_000:.1f} s" if ms < 120_000 else f"{ms / 60_000:,.0f} min"


def when(stored: str) -> str:
    time = datetime.fromisoformat(stored).astimezone(UTC)
    year = "" if time.year == datetime.now(UTC).year else f" {time.year}"
    return f"{time.day} {time:%b}{year}, {time:%H:%M}"


def spaced(name: str) -> str:
    return name.replace("_", " ")


def revealed(text: str) -> str:
    """A model reads characters that a browser hides, or obeys by reordering the text. A person must see the same."""
    return _UNSEEN.sub(lambda found: f"[U+{ord(found[0]):04X}]", text)


def brief(text: str, width: int = 160) -> str:
    line = " ".join(text[: 4 * width].split())
    return revealed(line if len(line) <= width else line[: width - 1].rstrip() + "…")


def shown(value: Any, most: int = MOST_SHOWN) -> str:
    """Any JSON value as text, of a size that a browser can lay out."""
    text = value if isinstance(value, str) else json.dumps(value, indent=2, ensure_ascii=False)
    return revealed(text if len(text) <= most else f"{text[:most]}\n… and {len(text) - most:,} more characters")


def said(lesson: Lesson) -> str:
    return lesson.content if lesson.answer is None else f"{lesson.content}\n→ {lesson.answer}"


def prose(message: str) -> Markup:
    """One of our own messages, whose commands stand between backticks."""
    parts = message.split("`")
    return Markup().join(Markup("<code>{}</code>").format(part) if at % 2 else part for at, part in enumerate(parts))


FILTERS = {
    function.__name__: function
    for function in (
        percent,
        points,
        signed,
        figure,
        compact,
        dollars,
        duration,
        when,
        spaced,
        revealed,
        brief,
        shown,
        said,
        prose,
    )
} | {"counted": count, "number": "{:,}".format}
