"""Emails, phone numbers and card numbers."""

import re
from collections.abc import Iterator

from afterwit.redaction.spans import Span, regex

CLUE = r"@|\d\d"

_LETTER = r"A-Za-z\u00c0-\u024f\u0370-\u052f"
_LOCAL = rf"[{_LETTER}0-9_.%+-]"
_EMAIL = (
    rf"(?<!{_LOCAL})(?P<local>{_LOCAL}{{1,64}}+(?:'{_LOCAL}{{1,64}}+)?)"
    rf"@(?:[{_LETTER}0-9-]{{1,63}}+\.){{1,8}}(?P<end>[{_LETTER}]{{2,24}}+)(?![0-9_(])"
)
_FILE_ENDINGS = ("png", "jpg", "jpeg", "gif", "svg", "webp", "js", "css", "service")  # logo@2x.png
# A number stands alone: it is no part of an id, a decimal, an amount or a longer row of numbers.
_ALONE = r"(?<![\w$\u20ac\u00a3+])(?<!\w[-./])"
_ENDS = r"(?![\w%]|[-./]\w)"
_CARD = (
    rf"{_ALONE}(?:\d{{13,19}}|(?<!\d{{4}} )\d{{4}}(?P<gap>[ -])"
    rf"(?:\d{{4}}(?P=gap)\d{{4}}(?P=gap)\d{{4}}|\d{{6}}(?P=gap)\d{{4,5}})(?! \d{{4}}\b)){_ENDS}"
)
# Issuers' prefixes and lengths keep out timestamps and order numbers, a tenth of which pass the Luhn check.
_ISSUED = r"4\d{15}(?:\d{3})?|(?:5[0-8]|2[2-7]|35|6\d)\d{14}|3[47]\d{13}|3[068]\d{12}|62\d{17}"
_PHONE = (
    rf"{_ALONE}(?:(?P<international>\+[1-9]\d{{0,14}}+"
    rf"(?:[ .-]?\(\d{{1,4}}\)\d{{0,4}}+)?(?:[ .-]\d{{1,10}}+){{0,6}})"
    r"|(?:1[ .-])?(?:\([2-9]\d\d\) ?\d{3}[ .-]|[2-9]\d\d(?P<gap>[.-])\d{3}(?P=gap))\d{4}"
    r"|(?<!\d )[2-9]\d\d [2-9]\d\d \d{4}(?! \d)"
    r"|(?<!\d )(?:\(0[1-9]\d{0,3}\) ?|0[1-9]\d{1,3} )\d{3,4} ?\d{3,4}(?! \d)"
    rf"|(?<!\d )0[1-9](?: \d\d){{4}}(?! \d)){_ENDS}"
)
_NAMED_PHONE = (
    r"(?i)(?:\b(?:tel|mobile|cell|fax|whatsapp|(?:call|text|reach) (?:me|us))|phone)"
    r"(?:[ _]?(?:number|no))?(?: (?:is|at|on))?[ .:=#\"']{1,5}"
    rf"(\(?\d(?:[ ().-]{{0,2}}\d){{6,14}}){_ENDS}"
)
_DATE = r"\d{4}[-.]\d\d?[-.]\d\d?(?!\d)|\d\d?[-.]\d\d?[-.]\d{4}(?!\d)"


def find_personal(text: str) -> Iterator[Span]:
    if "@" in text:
        for match in regex(_EMAIL).finditer(text):
            if match["local"] != "git" and match["end"].lower() not in _FILE_ENDINGS:
                escaped = text[match.start() - 1 : match.start() + 1] == "\\n"
                yield Span(match.start() + escaped, match.end(), "email")
    for match in regex(_CARD).finditer(text):
        if _is_card(_digits(match[0])):
            yield Span(*match.span(), "card")
    for match in regex(_PHONE).finditer(text):
        if not match["international"] or _is_international(match):
            yield Span(*match.span(), "phone")
    for match in regex(_NAMED_PHONE).finditer(text):
        if not regex(_DATE).match(match[1]):
            yield Span(*match.span(1), "phone")


def is_phone_field(name: str, value: str) -> bool:
    """True for bare digits under a key such as `phone_number`."""
    field = f"{name}: {value}"
    match = regex(_NAMED_PHONE).search(field) if len(field) < 100 else None
    return match is not None and match[1] == value and not regex(_DATE).match(value)


def _digits(text: str) -> str:
    return "".join(filter(str.isdigit, text))


def _is_international(match: re.Match[str]) -> bool:
    is_amount = regex(r"\+\d+\.\d+|\+\d{1,3}(?:[ .]\d{3})*[ .]000|\+\d+0{5}").fullmatch(match[0])
    return len(_digits(match[0])) >= 9 and not is_amount


def _is_card(digits: str) -> bool:
    """The Luhn check: doubling every second digit from the right, the digits add up to a multiple of 10."""
    total = sum(sum(divmod(int(digit) * (1 + place % 2), 10)) for place, digit in enumerate(reversed(digits)))
    return total % 10 == 0 and bool(regex(_ISSUED).fullmatch(digits))
