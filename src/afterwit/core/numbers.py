"""Reading a number from its spelling."""

import re
from decimal import Decimal

_LONGEST = 400
_PLAIN_SIGNS = str.maketrans(
    {chr(0xFF01 + offset): chr(0x21 + offset) for offset in range(94)}  # full-width forms
    | dict.fromkeys("\u2212\u2013", "-")
    | dict.fromkeys("\u00a0\u2009\u202f", " ")
    | {"\u2019": "'"}
)
CURRENCIES = "$\u20ac\u00a3\u00a5\u20b9"
_NUMBER = (
    rf"(?P<sign>[-+]?)(?:[{CURRENCIES}] ?(?P<late_sign>-?))?"
    r"(?P<digits>(?:[1-9]\d{0,2}(?P<mark>[,' ])\d{3}(?:(?P=mark)\d{3})*"
    r"|[1-9]\d?(?:,\d\d)+,\d{3}|\d+)(?:\.\d*)?"
    rf"|\.\d+)(?P<exponent>[eE][-+]?\d{{1,3}})?(?: ?[%{CURRENCIES}])?"
)


def plain_signs(text: str) -> str:
    """Typographic minus signs and spaces, and full-width digits, as their ASCII twins."""
    return text.translate(_PLAIN_SIGNS)


def parse_number(text: str) -> Decimal | None:
    """The number that the whole text spells, with a point for decimals, or None.

    Signs of currency and percent are dropped without scaling: "$40" is 40 and "15%" is 15. A comma only
    groups thousands, so "1,234.5" is read and "12,5" is not. The result is always finite.
    """
    text = text.strip()
    match = re.fullmatch(_NUMBER, plain_signs(text), re.ASCII) if len(text) <= _LONGEST else None
    if not match or (match["sign"] and match["late_sign"]):
        return None
    digits = re.sub("[,' ]", "", match["digits"])
    return Decimal(f"{match['sign']}{match['late_sign'] or ''}{digits}{match['exponent'] or ''}")
