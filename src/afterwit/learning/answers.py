"""Finding the answer in what a model wrote."""

import json
import re
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Any

from afterwit.core.numbers import parse_number, plain_signs
from afterwit.core.text import fold
from afterwit.models.structured import final_object

_MARKER = re.compile(r"(?:^|(?<=[.!?] ))[*#> ]*(?:final )?answer[* ]*:[* ]*", re.IGNORECASE | re.MULTILINE)
_NUMBER = re.compile(r"(?<![\w.])-?[$€£]?-?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?=\.\d))(?:\.\d+)?(?:[eE][-+]?\d{1,3})?")
_WRAPPING = "*`\"'\u201c\u201d "


def final(text: str) -> str:
    """What follows the last `Answer:`, or the whole text."""
    return _MARKER.split(text)[-1].strip() or text.strip()


def bare(text: str) -> str:
    """Without letter case, quotes, emphasis or a closing full stop."""
    return fold(text).strip(_WRAPPING).removesuffix(".").strip(_WRAPPING) or fold(text)


def number(text: str) -> Decimal | None:
    """The first number after `Answer:`; without that marker, the last one in the text."""
    answer = final(text)
    if (whole := parse_number(bare(answer))) is not None:
        return whole
    found = _NUMBER.findall(plain_signs(answer))
    return parse_number(found[-1 if answer == text.strip() else 0]) if found else None


def label(text: str, labels: Sequence[str]) -> str | None:
    """The label that the text is, or else the only one that it mentions."""
    answer = final(text)
    if answer in labels:
        return answer
    spellings = _spellings(tuple(labels))
    if found := spellings.get(_loose(answer)) or spellings.get(_loose(answer.partition("\n")[0])):
        return found
    # One or two letters are also words, and "not spam" does not say spam.
    names = "|".join(re.escape(name) for name in sorted(spellings, key=len, reverse=True) if len(name) > 2)
    mentions = re.findall(rf"(?<!\w)(?<!not )(?<!not a )(?<!n't )({names})(?!\w)", _loose(answer)) if names else []
    return spellings[mentions[0]] if len(set(mentions)) == 1 else None


def json_object(text: str) -> dict[str, Any] | None:
    try:
        return dict(json.loads(final_object(text)))
    except (ValueError, RecursionError):
        return None


def _loose(text: str) -> str:
    return bare(text.replace("_", " "))


@lru_cache(maxsize=16)
def _spellings(labels: tuple[str, ...]) -> dict[str, str]:
    return {_loose(name): name for name in labels}
