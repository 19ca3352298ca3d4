"""Measuring, comparing and shortening text."""

import hashlib
import json
import re
import unicodedata

MAX_NAME_LENGTH = 200


def estimate_tokens(text: str) -> int:
    """A tokenizer-free estimate: a token per 3.5 bytes of UTF-8, which is a little high for English."""
    return tokens_in(len(text.encode(errors="replace")))


def tokens_in(size: int) -> int:
    """As `estimate_tokens`, for so many bytes."""
    return -(-size * 2 // 7)


def clip(text: str, tokens: int) -> str:
    """Shorten to `tokens` by cutting the middle, since questions and errors tend to come last."""
    if estimate_tokens(text) <= tokens:
        return text
    raw = text.encode(errors="replace")
    half = max(1, (tokens * 7 // 2 - len(" [...] ")) // 2)
    return f"{raw[:half].decode(errors='ignore')} [...] {raw[-half:].decode(errors='ignore')}"


def fold(text: str) -> str:
    """The form in which two texts count as the same: letter case and spacing do not matter."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.!?])\s+|\n+", text)


def is_name(text: object) -> bool:
    return isinstance(text, str) and bool(text.strip()) and len(text) <= MAX_NAME_LENGTH and text.isprintable()


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def digest(*parts: object) -> str:
    """A stable 128-bit key for JSON-like values."""
    return hashlib.blake2b(json.dumps(parts, sort_keys=True).encode(), digest_size=16).hexdigest()


def lot(*parts: object) -> float:
    """A uniform draw from 0 to 1 that follows from `parts`, so every process makes the same one."""
    return int(digest(*parts), 16) / 2**128
