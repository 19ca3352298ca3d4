"""Stretches of text to hide, and their replacement."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

PLACEHOLDER = r"\[(?:secret|email|phone|card|redacted)\]"


class Span(NamedTuple):
    start: int
    end: int
    kind: str = "secret"


@cache
def regex(pattern: str) -> re.Pattern[str]:
    """Compiled on first use, since most processes never see a text that needs most patterns."""
    return re.compile(pattern, re.ASCII)


def hide(text: str, spans: Iterable[Span]) -> str:
    """Replace each span with its placeholder. Spans that overlap become one, of the first one's kind."""
    found = [span for span in spans if span.end > span.start]
    if not found:
        return text
    # Placeholders take part as spans, so that a match inside one cannot nest another in it.
    hidden = [Span(*match.span(), match[0][1:-1]) for match in regex(PLACEHOLDER).finditer(text)]
    parts: list[str] = []
    done = 0
    for start, end, kind in sorted(hidden + found, key=lambda span: (span.start, -span.end)):
        if start >= done:
            parts += text[done:start], f"[{kind}]"
        done = max(done, end)
    return "".join([*parts, text[done:]])
