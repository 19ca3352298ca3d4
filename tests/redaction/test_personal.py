import pytest

from afterwit.redaction import Redactor

PERSONAL = [
    ("ann.lee+shop@mail.example.co.uk", "email"),
    ("o'brien@example.com", "email"),
    ("josé@example.com", "email"),
    ("+1 (415) 555-0123", "phone"),
    ("+14155550123", "phone"),
    ("+44 20 7946 0958", "phone"),
    ("(415) 555-0123", "phone"),
    ("415-555-0123", "phone"),
    ("415 555 0123", "phone"),
    ("020 7946 0958", "phone"),
    ("07700 900123", "phone"),
    ("06 39 98 12 34", "phone"),
    ("4111111111111111", "card"),
    ("4111 1111 1111 1111", "card"),
    ("5555-5555-5555-4444", "card"),
    ("3782 822463 10005", "card"),
]


@pytest.mark.parametrize(("value", "kind"), PERSONAL)
def test_personal_data_is_replaced_only_when_asked(value, kind):
    text = f"Mine is {value}. Or '{value}', thanks"
    assert Redactor(personal=True)(text) == f"Mine is [{kind}]. Or '[{kind}]', thanks"
    assert Redactor()(text) == text


def test_bare_digits_are_a_phone_number_when_they_are_called_one():
    redact = Redactor(personal=True)
    assert redact("call me on 4155550123 about order 4155550124") == "call me on [phone] about order 4155550124"
    assert redact.deep({"phone_number": "4155550123", "order": "4155550124"}) == {
        "phone_number": "[phone]",
        "order": "4155550124",
    }


def test_a_card_is_found_before_its_expiry_date():
    assert Redactor(personal=True)("4111 1111 1111 1111 12/27") == "[card] 12/27"


@pytest.mark.parametrize(
    "text",
    [
        "4111 1111 1111 1112",
        "at 1700000000004 ms, or 2024-01-15T10:30:00+01:00, or 15.01.2024",
        "pi is 3.4111111111111111",
        "41111111-1111-1111-8111-111111111111",
        "$1,234,567.89, +1234567.89, +1 000 000 000 and 100 200 3000",
        "192.168.100.200 and version 10.0.19045.3803",
        "ISBN 978-3-16-148410-0, order 123-4567890-1234567",
        "git@example.com:team/repo.git, logo@2x.png, react@18.2.0, @pytest.fixture",
        "call me on 2024-01-15",
    ],
)
def test_other_numbers_and_addresses_survive(text):
    assert Redactor(personal=True)(text) == text
