"""Reading a playbook file of either format."""

import json
import re
from pathlib import Path
from typing import Any

from afterwit import files
from afterwit.core.errors import InputError, first_line
from afterwit.core.json_size import check_json_size
from afterwit.core.task import Task
from afterwit.exchange import bullets, paper
from afterwit.exchange.entries import Entry

MOST_BYTES = 256 * 10**6


def read_playbook(path: Path) -> tuple[list[Entry], Task | None]:
    return parse_playbook(read_text(path), str(path))


def parse_playbook(text: str, source: str) -> tuple[list[Entry], Task | None]:
    if not text.strip():
        raise InputError(f"{source} is empty.")
    if re.match(r'\s*(\{|\[\s*[\]{"])', text):
        return bullets.from_document(parse_json(text, source), source)
    return paper.read(text, source), None


def read_text(path: Path) -> str:
    return files.read_text(path, MOST_BYTES)


def parse_json(text: str, source: str) -> Any:
    check_json_size(text, source)
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{source} is not valid JSON: {first_line(error)}") from None
