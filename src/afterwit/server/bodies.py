"""What a request's body must be before anything parses it."""

import re

import numpy as np

from afterwit.server.refusals import Refusal

_PLAIN = bytes(set(range(256)) - set(b'"[]{}'))
_ESCAPE = re.compile(rb"\\(?:\\|ud[89ab]\w\w\\ud[c-f]\w\w|(u0000|ud[89a-f]\w\w))", re.IGNORECASE)


def checked_json(body: bytes, most_nesting: int) -> bytes:
    """A NUL or half a surrogate pair becomes U+FFFD: tools do print them, and a database cannot hold them."""
    try:
        if "\0" in body.decode():
            raise ValueError
    except ValueError:
        raise Refusal(400, "bad_request", "The body must be JSON in UTF-8.") from None
    if body.count(b"[") + body.count(b"{") > most_nesting and nesting(body) > most_nesting:
        raise Refusal(400, "too_deep", f"JSON may be nested {most_nesting} deep, and this is deeper.")
    return _ESCAPE.sub(lambda match: rb"\ufffd" if match[1] else match[0], body)


def nesting(body: bytes) -> int:
    """In one pass and with no recursion, however deep it is."""
    marks = np.frombuffer(body.replace(b"\\\\", b"").replace(b'\\"', b"").translate(None, _PLAIN), np.uint8)
    quotes = marks == ord('"')
    brackets = marks[~(quotes | np.logical_xor.accumulate(quotes))]
    opening = (brackets == ord("[")) | (brackets == ord("{"))
    return int(np.cumsum(opening.astype(np.int8) * 2 - 1, dtype=np.int32).max(initial=0))
