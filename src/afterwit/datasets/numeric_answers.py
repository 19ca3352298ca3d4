"""One spelling for a column of numbers. The column as a whole says what a comma means."""

import re
from collections.abc import Mapping
from decimal import Decimal

from afterwit.core.errors import InputError
from afterwit.core.numbers import CURRENCIES, parse_number, plain_signs
from afterwit.datasets.table import Table
from afterwit.datasets.wording import quoted

_SWAP_MARKS = str.maketrans(",.", ".,")
_PARTS = rf"(?P<plus>\+?)-?(?P<before>[{CURRENCIES}]?).*?(?P<after>[%{CURRENCIES}]?)"


def respell_numbers(places: Mapping[str, str], table: Table) -> dict[str, str]:
    """New spellings for the answers, which come with their first places, or none if most are not numbers."""
    bracketed = all(answer.startswith("(") for answer in places)  # "(1)" and "(2)" are choices, not debts
    signed = {answer: plain_signs(answer) if bracketed else _with_leading_minus(answer) for answer in places}
    point = {a: n for a, text in signed.items() if (n := parse_number(text)) is not None}
    comma = {a: n for a, text in signed.items() if (n := parse_number(text.translate(_SWAP_MARKS))) is not None}
    numbers = point.keys() | comma.keys()
    has_lists = any(re.fullmatch(r"\d+(?:,\d+){2,}", answer) for answer in places.keys() - numbers)
    if has_lists or len(numbers) * 2 <= len(places):
        return {}
    values = comma if _has_decimal_comma(point, comma, places, table) else point
    missing = {answer: "" for answer in places if answer.lower() == "nan"}
    return missing | {
        answer: _spelling(signed[answer], number)
        for answer, number in values.items()
        if not re.match(r"0\d|\+\d+ |\d+ \d+ [\d ]+\Z", answer)  # codes and phone numbers
    }


def _with_leading_minus(answer: str) -> str:
    """Accountants write -3 as (3) or 3-."""
    return re.sub(r"\A(?:\(([^()]+)\)|([^-]+)-)\Z", r"-\1\2", plain_signs(answer))


def _has_decimal_comma(
    point: Mapping[str, Decimal], comma: Mapping[str, Decimal], places: Mapping[str, str], table: Table
) -> bool:
    semicolons = table.separator == ";"
    # Without a comma, "192.168.100.200" is more likely an address than a number.
    for_comma = [answer for answer in comma if answer not in point and ("," in answer or semicolons)]
    for_point = [answer for answer in point if answer not in comma]
    either = [answer for answer in point if answer in comma and point[answer] != comma[answer]]

    def refuse(answer: str, problem: str) -> InputError:
        return InputError(f"{table.source}, {places[answer]}: the answer {quoted(answer)} {problem}.")

    if for_comma and for_point:
        other = f"{quoted(for_point[0])} ({places[for_point[0]]})"
        raise refuse(for_comma[0], f"has a decimal comma, but {other} has a point. Write all numbers one way")
    if for_comma and not semicolons and all(map(_could_be_a_pair, for_comma)):
        raise refuse(for_comma[0], "could be a decimal or a list. Write a decimal as 1.2, and a list as [1,2]")
    if either and semicolons and not for_comma and not for_point:
        raise refuse(
            either[0],
            f"could be {point[either[0]]} or {comma[either[0]]}. Save the table as xlsx, or with commas "
            "between cells and a point for decimals",
        )
    return bool(for_comma)


def _could_be_a_pair(answer: str) -> bool:
    pair = re.fullmatch(r"(\d+),([1-9]\d*)", answer)
    return pair is not None and int(pair[1]) < int(pair[2])


def _spelling(text: str, number: Decimal) -> str:
    """Plain digits and the unit. 15.0 is 15, as in xlsx, but 3.10 may be a version and keeps its zero."""
    digits = format(number.copy_abs(), "f")
    digits = re.sub(r"\.0*\Z", "", digits.rstrip("0") if "e" in text.lower() and "." in digits else digits)
    parts = re.fullmatch(_PARTS, text, re.DOTALL)
    plus, before, after = parts.groups() if parts else ("", "", "")
    return f"{'-' if number < 0 else plus}{before}{digits}{after}"
