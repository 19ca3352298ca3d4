from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterwit.core.numbers import parse_number

NUMBERS = {
    "1,234.5": "1234.5",
    "12,34,567": "1234567",
    "1\u202f234": "1234",
    " $40 ": "40",
    "-$4": "-4",
    "$-4": "-4",
    "4 €": "4",
    "15%": "15",
    "\u22123": "-3",
    "1e3": "1000",
    ".5": "0.5",
    "\uff11\uff12": "12",
}


@pytest.mark.parametrize("text", NUMBERS)
def test_plain_spellings_are_read(text):
    assert parse_number(text) == Decimal(NUMBERS[text])


@pytest.mark.parametrize(
    "text",
    ["", ".", "12,5", "0,123", "1.234,5", "1,23,4", "nan", "inf", "1_0", "2²", "1e9999", "-$-4", "about 3"],
)
def test_anything_else_is_not_a_number(text):
    assert parse_number(text) is None


@given(st.decimals(-(10**12), 10**12, places=3))
def test_a_formatted_number_reads_back(number):
    assert parse_number(f"{number:,}") == parse_number(f"{number:e}") == number
