"""Marking the text that we put into a prompt, so that it is never learned again as new."""

import re
from collections.abc import Callable
from typing import Any

OPEN, CLOSE = "<afterwit-lessons>", "</afterwit-lessons>"
BLOCK_BEGIN, BLOCK_END = "<!-- afterwit:begin -->", "<!-- afterwit:end -->"
"""Around what `export` writes into an instruction file."""
_TAG = re.compile(r"<(/?afterwit-lessons)>", re.IGNORECASE)
_BLOCK = re.compile(rf"{OPEN}(?:(?:(?!{OPEN}).)*?{CLOSE}|(?:\r?\n|\\n)(?:(?!{OPEN}).)*+)", re.DOTALL)
"""A whole block, or one that was cut short. The tag in the middle of a sentence is only a mention."""


def marked(text: str) -> str:
    """A lesson that holds the closing tag must not be able to end the block."""
    inner = _TAG.sub(r"[\1]", text)
    return f"{OPEN}\n{inner}\n{CLOSE}" if text else ""


def without_injected(value: Any) -> Any:
    """A JSON-like value with every marked block taken out of its texts."""
    return with_texts(value, lambda text: _BLOCK.sub("", text).strip() if OPEN in text else text)


def with_texts(value: Any, change: Callable[[str], str]) -> Any:
    """A JSON-like value with `change` made to each of its texts."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, list | tuple):
        return [with_texts(item, change) for item in value]
    if isinstance(value, dict):
        return {name: with_texts(item, change) for name, item in value.items()}
    return value
