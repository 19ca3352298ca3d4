"""Marking the text that we put into a prompt, so that it is never learned again as new."""

import re
from typing import Any

OPEN, CLOSE = "<afterwit-lessons>", "</afterwit-lessons>"
_TAG = re.compile(r"<(/?afterwit-lessons)>", re.IGNORECASE)
_BLOCK = re.compile(rf"{OPEN}.*?(?:{CLOSE}|\Z)", re.DOTALL)


def marked(text: str) -> str:
    """A lesson that holds the closing tag must not be able to end the block."""
    inner = _TAG.sub(r"[\1]", text)
    return f"{OPEN}\n{inner}\n{CLOSE}" if text else ""


def without_injected(value: Any) -> Any:
    """A JSON-like value with every marked block taken out of its texts."""
    if isinstance(value, str):
        return _BLOCK.sub("", value).strip() if OPEN in value else value
    if isinstance(value, list | tuple):
        return [without_injected(item) for item in value]
    if isinstance(value, dict):
        return {name: without_injected(item) for name, item in value.items()}
    return value
