"""One spelling for a column of dates. The column as a whole says whether the day comes first."""

import re
from collections.abc import Mapping
from datetime import date

from afterwit.core.errors import InputError
from afterwit.datasets.wording import quoted

# Not the calendar module's names, which follow the locale.
_MONTHS = "january february march april may june july august september october november december".split()
_YEAR, _DAY, _NAME = r"(?P<year>[12]\d{3})", r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>[a-z]{3,9})\.?"
_MIDNIGHT = r"(?:[ t]0?0:00(?::00(?:\.0+)?)?)?"
_CLEAR = (
    rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.]{_DAY}",
    rf"{_DAY}[ -]{_NAME},?[ -]{_YEAR}",
    rf"{_NAME} {_DAY},? {_YEAR}",
    rf"{_DAY}\. ?(?P<month>\d\d?)\. ?{_YEAR}",  # those who write dots put the day first
)
_DAY_FIRST = rf"{_DAY}[-/](?P<month>\d\d?)[-/]{_YEAR}"
_MONTH_FIRST = rf"(?P<month>\d\d?)[-/]{_DAY}[-/]{_YEAR}"


def respell_dates(places: Mapping[str, str], source: str) -> dict[str, str]:
    """ISO spellings for the answers, which come with their first places, or none if most are not dates."""
    day_first = {answer: day for answer in places if (day := _read(answer, *_CLEAR, _DAY_FIRST))}
    month_first = {answer: day for answer in places if (day := _read(answer, *_CLEAR, _MONTH_FIRST))}
    dates = day_first.keys() | month_first.keys()
    if len(dates) * 2 <= len(places):
        return {}
    fitting = [reading for reading in (day_first, month_first) if len(reading) == len(dates)]
    if fitting and fitting[0] == fitting[-1]:
        return fitting[0]
    answer = next(answer for answer in places if day_first.get(answer) != month_first.get(answer))
    problem = "could have the day or the month first" if fitting else "and others disagree on which is the day"
    raise InputError(f"{source}, {places[answer]}: the date {quoted(answer)} {problem}. Write dates like 2024-01-31.")


def _read(answer: str, *patterns: str) -> str | None:
    if len(answer) > 40:
        return None
    text = " ".join(answer.lower().split())
    for pattern in patterns:
        if match := re.fullmatch(pattern + _MIDNIGHT, text):
            named = (number for number, name in enumerate(_MONTHS, 1) if name.startswith(match["month"]))
            month = int(match["month"]) if match["month"].isdigit() else next(named, 0)
            try:
                return date(int(match["year"]), month, int(match["day"])).isoformat()
            except ValueError:
                return None
    return None
