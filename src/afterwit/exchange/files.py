"""Reading a playbook file of either format."""

import re
from pathlib import Path

from afterwit import files
from afterwit.core.errors import InputError
from afterwit.core.json_text import parse_json, without_fence
from afterwit.core.task import Task
from afterwit.exchange import paper
from afterwit.exchange.entries import Entry

MOST_BYTES = 256 * 10**6


def read_playbook(path: Path) -> tuple[list[Entry], Task | None]:
    return parse_playbook(read_text(path), str(path))


def parse_playbook(text: str, source: str) -> tuple[list[Entry], Task | None]:
    if not text.strip():
        raise InputError(f"{source} is empty.")
    text = without_fence(text)
    if re.match(r'\s*(\{|\[\s*[\]{"]|/[/*])', text):
        from afterwit.exchange import bullets  # it loads pydantic, which most users of this package do not need

        return bullets.from_document(parse_json(text, source), source)
    return paper.read(text, source), None


def read_text(path: Path) -> str:
    return files.read_text(path, MOST_BYTES)
