import json
import subprocess
import sys
import zipfile

import pytest

from afterwit.core.errors import InputError
from afterwit.datasets import Table, limits, read_table

PAIRS = [("Hi, café", "greet"), ("Bye", "leave")]
CSV = 'text,label\n"Hi, café",greet\nBye,leave\n'
RECORDS = [{"text": text, "label": label} for text, label in PAIRS]
LINES = "\n".join(map(json.dumps, RECORDS))
GRID = [("text", "label"), *PAIRS]

SAVED = {
    "plain.csv": CSV,
    "capitals.CSV": CSV,
    "bom.csv": "\ufeff" + CSV.replace("\n", "\r\n"),
    "old-mac.csv": CSV.replace("\n", "\r"),
    "semicolons.csv": "text;label\nHi, café;greet\nBye;leave",
    "tabs.csv": "text\tlabel\nHi, café\tgreet\nBye\tleave",
    "declared.csv": "sep=^\ntext^label\nHi, café^greet\nBye^leave",
    "titled.csv": "Questions, March\n\nExported by,Ann\n" + CSV,
    "padded.csv": ' Label , TEXT \ngreet , "Hi, café"\nleave, Bye ',
    "gaps.csv": ',text,,label,\n,"Hi, café",,greet,\n,,,,\n  \n,Bye,,leave\n',
    "joined.csv": 'text,label\n"Hi, café",greet\ntext,label\nBye,leave\n',
    "fenced.csv": f"```csv\n{CSV}```\n",
    "pasted.csv": CSV.replace(" café", "\u00a0cafe\u0301"),
    "plain.tsv": "text\tlabel\nHi, café\tgreet\nBye\tleave",
    "list.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"errors": [{"code": 1}], "result": {"count": 2, "data": RECORDS}}),
    "by-id.json": json.dumps(dict(enumerate(RECORDS))),
    "by-column.json": json.dumps({"text": ["Hi, café", "Bye"], "label": ["greet", "leave"]}),
    "by-index.json": json.dumps({"text": {0: "Hi, café", 1: "Bye"}, "label": {0: "greet", 1: "leave"}}),
    "split.json": json.dumps({"columns": GRID[0], "index": [0, 1], "data": PAIRS}),
    "lists.json": json.dumps(GRID),
    "lines.json": LINES,
    "lines.jsonl": LINES.replace("\n", "\r\n\r\n"),
    "list.jsonl": json.dumps(RECORDS),
    "mixed-keys.jsonl": LINES.replace('"text"', '"Text "', 1),
    "plain.xlsx": {"Data": GRID},
    "titled.xlsx": {"Data": [["Report"], [], *([None, *row] for row in GRID)]},
    "cover.xlsx": {"Read me": [["About"], ["Two rows"]], "Empty": [], "Data": GRID},
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(pairs, name):
    assert pairs(name, SAVED[name]) == PAIRS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", 'text,label\nok,a\n"never closed,b\nlost,c\n', "line 3: a quote"),
        ("a.csv", 'text,label\n"never closed,a\n"fine, this",b\n', "line 2: a quote"),
        ("a.csv", 'text,label\nok,a\n"stray,a\nlost,b\nscreen of 5",a\n', "line 3: a quote"),
        ("a.csv", "text,label\nok,a\nHi, there,b\n", r"line 3 has 3 cells, but the header \(line 1\) has 2"),
        ("a.csv", CSV.encode("cp1252"), "line 2: this is not UTF-8 text. Save"),
        ("a.csv", CSV.encode("utf-16"), "not UTF-8"),
        ("a.csv", " \n", "is empty"),
        ("a.csv", "text,label\n", "no rows"),
        ("a.jsonl", LINES + '\n{"text": "cut', "line 3, column 10: not valid JSON"),
        ("a.jsonl", LINES + "\n7", "line 3: a row must have named fields"),
        ("a.json", '[{"text": "a"},]', "Remove the comma"),
        ("a.json", "// rows\n[]", "Remove the comment"),
        ("a.json", "[{'text': 'a'}]", "double quotes"),
        ("a.json", '[{"text": "a", "text": "b"}]', "'text' twice"),
        ("a.json", "[]", "no rows"),
        ("a.json", json.dumps({"train": RECORDS, "test": RECORDS}), "'train', 'test'. Choose one"),
        ("a.json", "[" * 100_000, "nested"),
        ("a.json", '{"text": ' + "[" * 150 + "]" * 150 + "}", "nested more than 100"),
        ("a.xlsx", CSV, "not a readable xlsx"),
        ("a.xlsx", {"Train": GRID, "Test": GRID}, "'Train', 'Test'. Choose one"),
        ("a.xls", CSV, "Use one of these formats"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_broken_or_ambiguous_file_is_refused_with_its_cause(save, name, content, message):
    with pytest.raises(InputError, match=message):
        read_table(save(name, content))


def test_a_missing_file_or_a_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="cannot be read"):
        read_table(tmp_path / "none.csv")
    with pytest.raises(InputError, match="folder"):
        read_table(tmp_path)


def test_rows_keep_their_values_and_know_their_lines(save):
    table = read_table(save("a.csv", 'Title\n,text,note,note\n0,"Dear Ann,\nhello", 007 ,x\n\n1,short\n'))
    assert table.columns == ("column 1", "text", "note", "note (2)")
    assert [list(row.values()) for row in table.rows] == [
        ["0", "Dear Ann,\nhello", " 007 ", "x"],
        ["1", "short", "", ""],
    ]
    assert table.places == ("line 3", "line 6")
    assert table.notes == ("Skipped 1 row above the header (line 1).",)


def test_wanted_names_find_a_header_with_unusual_names(save):
    path = save("a.csv", "Exported;today\nFrage;Antwort\nwer, wie, was;x\n")
    assert read_table(path, columns=["frage"]).rows == ({"Frage": "wer, wie, was", "Antwort": "x"},)


def test_a_label_that_is_also_a_usual_name_is_not_taken_for_the_header(save):
    assert read_table(save("a.csv", "body,kind\nWhy?,question\nDo it,request\n")).columns == ("body", "kind")


def test_quotes_in_unquoted_tsv_are_text(pairs):
    assert pairs("a.tsv", 'text\tlabel\n"Hi" he said\ta\n"open\tb\n') == [
        ('"Hi" he said', "a"),
        ('"open', "b"),
    ]


def test_a_sheet_or_a_list_is_chosen_by_name(pairs):
    assert pairs("a.xlsx", {"Train": GRID[:2], "Test": GRID}, sheet="test") == PAIRS
    assert pairs("a.json", json.dumps({"train": RECORDS[:1], "test": RECORDS}), sheet="test") == PAIRS
    with pytest.raises(InputError, match="Its sheets are 'Train'"):
        pairs("a.xlsx", {"Train": GRID}, sheet="Test")
    with pytest.raises(InputError, match="one table"):
        pairs("a.csv", CSV, sheet="Test")


def test_one_record_with_a_list_in_it_is_one_row(pairs):
    assert pairs("a.jsonl", '{"input": "a", "expected": [{"n": 1}]}') == [("a", '[{"n":1}]')]


def test_a_list_of_texts_is_a_column_of_inputs(save):
    assert read_table(save("a.json", '["a", "b"]')).rows == ({"input": "a"}, {"input": "b"})


def test_a_single_column_needs_no_quotes(save):
    assert read_table(save("a.csv", "text\nHi, there\nBye\n")).rows == (
        {"text": "Hi, there"},
        {"text": "Bye"},
    )


def test_formulas_that_were_never_calculated_are_reported(save):
    table = read_table(save("a.xlsx", {"Data": [*GRID, ("sum", "=1+1")]}))
    assert table.rows[-1] == {"text": "sum", "label": None}
    assert "1 formula with no saved result (B4)" in table.notes[0]


def test_a_workbook_that_understates_its_size_is_read_whole(save, tmp_path):
    path = tmp_path / "small.xlsx"
    with zipfile.ZipFile(save("a.xlsx", {"Data": GRID})) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'"A1:B3"', b'"A1:A1"'))
    assert read_table(path).rows == tuple(RECORDS)


def test_a_long_cell_is_read(pairs):
    assert pairs("a.csv", f"text,label\n{'x' * 500_000},a") == [("x" * 500_000, "a")]


@pytest.mark.parametrize("name", ["plain.csv", "list.json", "lines.jsonl", "plain.xlsx"])
@pytest.mark.parametrize("limit", ["FILE_BYTES", "ROWS", "COLUMNS", "CELLS", "CELL_CHARACTERS"])
def test_input_past_a_limit_is_refused(save, monkeypatch, name, limit):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(InputError, match="which is the limit"):
        read_table(save(name, SAVED[name]))


def test_a_workbook_is_measured_before_it_is_unpacked(save, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to more than"):
        read_table(save("a.xlsx", {"Data": GRID}))


def test_python_records_make_a_table():
    table = Table.of([{"a": 1}, {}, {"A": 2, "b": [3]}])
    assert table.rows == ({"a": 1, "b": None}, {"a": 2, "b": [3]})
    assert table.places == ("row 1", "row 3")


def test_reading_csv_does_not_import_openpyxl(save):
    script = "import sys, afterwit.datasets as d; d.read_table(sys.argv[1]); print('openpyxl' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script, save("a.csv", CSV)]).strip() == b"False"
