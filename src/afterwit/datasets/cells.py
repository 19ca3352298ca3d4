"""A cell's value as text, the same whichever format it came from."""

import json
import math
import re
import unicodedata
from datetime import date, datetime, time
from decimal import Decimal


def is_empty(value: object) -> bool:
    if isinstance(value, str):
        return not value or value.isspace()
    return value is None or (isinstance(value, float) and math.isnan(value))


def spelled(value: object) -> str:
    """Text as it is, and any other value in its plainest spelling."""
    if isinstance(value, str):
        return value
    if is_empty(value):
        return ""
    if isinstance(value, bool | dict | list | tuple):
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=spelled)
    if isinstance(value, float) and math.isfinite(value):
        return format(Decimal(str(value)), "f").removesuffix(".0")
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")  # a spreadsheet keeps a date as its midnight
    return value.isoformat() if isinstance(value, date | time) else str(value)


def cell_text(value: object) -> str:
    """The text that a model is shown: stripped, with plain spaces and line ends, and fit for any database."""
    text = spelled(value).replace("\0", "").replace("\r\n", "\n").replace("\r", "\n").strip()
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", re.sub("[\ud800-\udfff]", "\ufffd", text)).replace("\u00a0", " ")
