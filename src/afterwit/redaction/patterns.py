"""Users' own regular expressions. RE2 runs them, since it never backtracks."""

import time
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from afterwit.core.errors import InputError
from afterwit.redaction.spans import Span

_LEAST_SECONDS = 0.25
_SECONDS_PER_CHARACTER = 1e-5


@lru_cache(maxsize=256)
def compiled(pattern: str) -> Any:
    import re2  # here, so that a project with no patterns does not load it

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern, options)
    except (re2.error, UnicodeError) as error:
        cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error
        raise InputError(
            f"The redaction pattern {pattern!r} is not a regular expression for RE2, "
            f"which has no lookarounds or backreferences: {cause}"
        ) from None


def find_pattern(pattern: str, text: str) -> Iterator[Span]:
    """One search takes linear time, but a pattern such as `a.*b|a` reads on to the end for each of its matches."""
    deadline = time.thread_time() + _LEAST_SECONDS + _SECONDS_PER_CHARACTER * len(text)
    for match in compiled(pattern).finditer(text):
        yield Span(match.start(), match.end(), "redacted")
        if time.thread_time() > deadline:
            raise InputError(f"The redaction pattern {pattern!r} is too slow for this text. Bound its repeats.")
