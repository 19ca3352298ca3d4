"""A column of answers as text, so that the same table gives the same cases in every format."""

import json
import re
from collections import Counter
from collections.abc import Sequence

from afterwit.core.numbers import parse_number
from afterwit.core.text import fold
from afterwit.datasets.cells import cell_text
from afterwit.datasets.date_answers import respell_dates
from afterwit.datasets.numeric_answers import respell_numbers
from afterwit.datasets.table import Table
from afterwit.datasets.wording import counted, quoted

_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|NAME\?|(?:DIV/0|NULL|NUM|REF|VALUE|SPILL|CALC|ERROR)!)")
_NARROW = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}


def read_answers(table: Table, column: str, inputs: Sequence[str], *, verbatim: bool) -> tuple[list[str], list[str]]:
    """Each row's answer, empty where it has none, and notes on those that now read differently."""
    written = [cell_text(row[column]) for row in table.rows]
    if verbatim:
        return written, []
    written = ["" if _SPREADSHEET_ERROR.fullmatch(answer) else answer for answer in written]
    places: dict[str, str] = {}
    for answer, text, place in zip(written, inputs, table.places, strict=True):
        if answer and text:
            places.setdefault(answer, place)
    # Dates that are copied out of the input are right as they stand.
    copied = sum(answer in text for answer, text in zip(written, inputs, strict=True) if answer)
    plain = respell_numbers(places, table)
    if not plain and copied * 2 <= sum(map(bool, written)):
        plain = respell_dates(places, table.source)
    notes = []
    changed = [index for index, answer in enumerate(written) if _reads_differently(answer, plain.get(answer))]
    if changed:
        first = written[changed[0]]
        where = counted([table.places[index] for index in changed], "answer", "in a plain spelling")
        notes.append(f"Read {where}, such as {quoted(first)} as {quoted(plain[first])}.")
    if all(answer.lower() in ("true", "false") for answer in places):
        plain = {answer: answer.lower() for answer in places}
    plain |= {answer: _compact(answer) for answer in places if answer.startswith(("{", "["))}
    return _commonest_spellings([plain.get(answer, answer) for answer in written]), notes


def _reads_differently(written: str, plain: str | None) -> bool:
    if not plain or plain == written:
        return False
    number = parse_number(written)
    return number is None or number != parse_number(plain)


def _compact(answer: str) -> str:
    """JSON in a text cell reads as it would from a JSON file."""
    try:
        json.loads(answer)
    except (ValueError, RecursionError):
        return answer
    # Token by token, since parsing and writing it again would round numbers and drop repeated keys.
    return re.sub(r'("(?:[^"\\]|\\.)*+")|\s+', lambda match: _string(match[1]) if match[1] else "", answer)


def _string(token: str) -> str:
    return cell_text([json.loads(token)])[1:-1] if "\\" in token else token


def _key(answer: str) -> str:
    """Letter case, full-width letters and a full stop after a word do not make another answer."""
    return re.sub(r"(?<=[^\W\d_]{2})\.$", "", fold(answer.translate(_NARROW)))


def _commonest_spellings(answers: Sequence[str]) -> list[str]:
    spelling: dict[str, str] = {}
    common = {answer: spelling.setdefault(_key(answer), answer) for answer, _ in Counter(answers).most_common()}
    return [common[answer] for answer in answers]
