import csv
import json

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterwit.core.errors import InputError
from afterwit.datasets import check_writable, read_table, write_table

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1"]


def test_no_text_becomes_a_formula_in_csv(tmp_path):
    kept = [-5, "-5", "-1,234.5", "+4712345678", "-", "a=b"]
    write_table(tmp_path / "a.csv", ["=name"], [{"=name": value} for value in FORMULAS + kept])
    with (tmp_path / "a.csv").open(newline="") as file:
        cells = [row[0] for row in csv.reader(file)]
    assert cells == [f"'{text}" for text in ["=name", *FORMULAS]] + [str(value) for value in kept]


def test_text_is_quoted_where_another_separator_would_bare_a_formula(tmp_path):
    write_table(tmp_path / "a.csv", ["a"], [{"a": "x;=1+1"}])
    assert (tmp_path / "a.csv").read_text().splitlines()[1] == '"x;=1+1"'


def test_no_text_becomes_a_formula_in_xlsx(tmp_path):
    texts = [*FORMULAS, "#N/A", "007"]
    write_table(tmp_path / "a.xlsx", ["=name"], [{"=name": value} for value in [*texts, -5, 10**17 + 1]])
    cells = [(cell.value, cell.data_type) for (cell,) in openpyxl.load_workbook(tmp_path / "a.xlsx").active]
    assert cells == [*((text, "s") for text in ["=name", *texts]), (-5, "n"), (str(10**17 + 1), "s")]


def test_control_characters_survive_xlsx(tmp_path):
    rows = ({"text": "a\x1b[0m\r\n_x000D_ b"},)
    write_table(tmp_path / "a.xlsx", ["text"], rows)
    assert read_table(tmp_path / "a.xlsx").rows == rows


def test_json_keeps_values_and_is_always_valid(tmp_path):
    row = {"a": "=1", "b": {"c": [1.0, True]}, "d": "\ud83d"}
    write_table(tmp_path / "a.json", [*row, "e", "f"], [{**row, "e": float("nan")}])
    assert json.loads((tmp_path / "a.json").read_bytes()) == [{**row, "e": None, "f": None}]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl"])
@given(texts=st.lists(st.text('ab ,;\t"\n\ré', max_size=8).map("x{}".format), min_size=1, max_size=5))
def test_what_is_written_reads_back(tmp_path_factory, suffix, texts):
    path = tmp_path_factory.getbasetemp() / f"round-trip.{suffix}"
    rows = tuple({"text": text, "label": str(number)} for number, text in enumerate(texts))
    write_table(path, ["text", "label"], rows)
    assert read_table(path).rows == rows


def test_a_text_too_long_for_xlsx_is_refused_and_the_old_file_stays(save):
    path = save("a.xlsx", "old")
    with pytest.raises(InputError, match="row 1 has a text longer"):
        write_table(path, ["a"], [{"a": "x" * 40_000}])
    assert path.read_text() == "old"


@pytest.mark.parametrize(
    ("name", "problem"),
    [("a.txt", "formats"), ("none/a.csv", "does not exist"), ("folder.csv", "is a folder")],
)
def test_a_bad_path_is_refused_beforehand(tmp_path, name, problem):
    (tmp_path / "folder.csv").mkdir()
    with pytest.raises(InputError, match=problem):
        check_writable(tmp_path / name)
