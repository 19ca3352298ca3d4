import json
from datetime import date

import pytest

from afterwit.core.cases import Case
from afterwit.core.errors import InputError
from afterwit.datasets import Columns, Table, read_cases, read_table, write_table

COLUMNS = Columns(("text",), "label")


def cases_of(*rows, **options):
    return read_cases(Table.of({"text": text, "label": label} for text, label in rows), COLUMNS, **options)


@pytest.fixture
def answers(pairs):
    def answers(written, separator=","):
        rows = [f'row {chr(97 + index)}{separator}"{answer}"' for index, answer in enumerate(written.split("|"))]
        return "|".join(answer for _, answer in pairs("a.csv", "\n".join([f"text{separator}label", *rows])))

    return answers


def test_every_row_that_is_set_aside_is_accounted_for():
    result = cases_of(
        *[("a", "no"), ("A", "yes"), ("a ", "yes")],
        *[("b", "yes"), ("b", "no")],
        *[("", "yes"), ("c", " "), ("d", "#N/A"), ("e", float("nan")), ("f", None)],
        ("g", 0),
    )
    assert result.cases == (Case("A", "yes"), Case("g", "0"))
    assert result.notes == (
        "Left out 1 row with no input (row 6).",
        "Left out 4 rows with no answer (row 7, row 8, row 9, ...).",
        "Left out 1 row repeating an earlier one (row 3).",
        "Left out 1 row whose input has another answer in most of its rows (row 1).",
        "Left out 2 rows with the same input but conflicting answers (row 4, row 5).",
    )


def test_a_row_of_totals_is_no_case():
    result = cases_of(("a", 1), ("b", 2), ("Total", 3))
    assert (len(result.cases), result.notes) == (2, ("Left out 1 row of totals (row 3).",))


def test_a_table_with_nothing_usable_says_why():
    with pytest.raises(InputError, match=r"no usable rows.*with no answer"):
        cases_of(("a", ""))


def test_cases_need_no_answers_and_remembered_columns_may_differ_in_case():
    assert read_cases(Table.of([{"Text": "a"}]), Columns(("text",), None)).cases == (Case("a", None),)


def test_text_that_a_database_would_refuse_is_made_safe():
    assert cases_of(("a\0\ud83d", "x")).cases == (Case("a\ufffd", "x"),)


@pytest.mark.parametrize("suffix", ["csv", "tsv", "json", "jsonl", "xlsx"])
@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([15, 15.0, -0.25, 1e-07], ["15", "15", "-0.25", "0.0000001"]),
        ([True, False], ["true", "false"]),
        ([{"a": [1, "é b"]}, [None]], ['{"a":[1,"é b"]}', "[null]"]),
        ([date(2024, 1, 31)], ["2024-01-31"]),
    ],
)
def test_every_format_gives_the_same_answers(tmp_path, suffix, values, expected):
    path = tmp_path / f"a.{suffix}"
    write_table(path, ["text", "label"], [{"text": f"q{n}", "label": value} for n, value in enumerate(values)])
    assert [case.expected for case in read_cases(read_table(path), COLUMNS).cases] == expected


def test_json_in_a_text_cell_is_compacted():
    assert cases_of(("a", json.dumps({"a": [1, "é b"]}))).cases[0].expected == '{"a":[1,"é b"]}'


@pytest.mark.parametrize(
    ("written", "separator", "read"),
    [
        ("card  Lost|Card lost|Card lost", ",", "Card lost|Card lost|Card lost"),
        ("TRUE|False", ",", "true|false"),
        ("1,234.5|15.0|1.2500e+02|\u22123|(4)|5-|n/a", ",", "1234.5|15|125|-3|-4|-5|n/a"),
        ("$1,200.50|15%", ",", "$1200.50|15%"),
        ("1,234|2", ",", "1234|2"),
        ("1.234,5|0,25|1.000|2\u00a0000,5", ";", "1234.5|0.25|1000|2000.5"),
        ("1.234|0.5", ";", "1.234|0.5"),
        ("12,5|3", ",", "12.5|3"),
        ("31/01/2024|01/02/2024", ",", "2024-01-31|2024-02-01"),
        ("1/31/2024|1/2/2024", ",", "2024-01-31|2024-01-02"),
        ("01.02.2024|3 Feb 2024|March 4th, 2024", ",", "2024-02-01|2024-02-03|2024-03-04"),
    ],
)
def test_answers_take_one_spelling(answers, written, separator, read):
    assert answers(written, separator) == read


@pytest.mark.parametrize(
    "written",
    [
        "00123|04567",
        "3.10|3.1",
        "(1)|(2)",
        "1,2|1,2,3|4",
        "1E5|B7|C2",
        "192.168.100.200",
        "+4712345678",
        "555 123 456",
    ],
)
def test_codes_that_resemble_numbers_stay_as_written(answers, written):
    assert answers(written) == written


@pytest.mark.parametrize(
    ("written", "separator", "message"),
    [
        ("2|1.234", ";", "line 3: the answer '1.234' could be 1.234 or 1234"),
        ("0.5|12,5", ";", "line 3: the answer '12,5' has a decimal comma, but '0.5'"),
        ("1,2|3", ",", "line 2: the answer '1,2' could be a decimal or a list"),
        ("01/02/2024|03/04/2024", ",", "line 2: the date '01/02/2024' could have the day or the month first"),
        ("31/01/2024|01/31/2024", ",", "disagree"),
    ],
)
def test_an_ambiguous_answer_is_refused(answers, written, separator, message):
    with pytest.raises(InputError, match=message):
        answers(written, separator)


def test_respelling_is_reported_and_can_be_switched_off():
    rows = [("a", "31/01/2024")]
    assert "'31/01/2024' as '2024-01-31'" in cases_of(*rows).notes[0]
    assert cases_of(*rows, verbatim=True).cases == (Case("a", "31/01/2024"),)


def test_dates_copied_from_the_input_stay_as_written():
    assert cases_of(("Due on 01/02/2024", "01/02/2024")).cases[0].expected == "01/02/2024"
