"""Our own parsers give a result or an InputError, whatever they are fed. For a long run, raise `max_examples`."""

import io
import json
import re
import zipfile
from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterwit import InputError
from afterwit.bootstrap import comments, passages
from afterwit.core import json_size
from afterwit.core.json_text import parse_json
from afterwit.datasets import find_columns, read_cases
from afterwit.datasets.delimited import read_delimited
from afterwit.datasets.json_rows import read_json
from afterwit.datasets.workbook import read_workbook, workbook_bytes
from afterwit.exchange.files import parse_playbook
from afterwit.exchange.traces import read_traces
from afterwit.models.replies import without_thoughts
from afterwit.prompts import render, variables
from afterwit.redaction import Redactor

NAMES = "input expected columns data task result success steps bullets patterns playbook content id metadata helpful"
NAMES += " section afterwit triggers guard files created_at"
PIECES = [
    *NAMES.split(),
    *"\"',;|\t\n\r\0\\{}[]:=#`*-+%$() \ufeff\u00a0\u0663\u00b2",
    *'sep= ``` ## // /* */ """ [str-00001] helpful=1 harmful=1e-9 :: <think> </think> {{ }} password: :// @'.split(),
    *"1 0 1.5 1,5 1e999 -0 NaN null true 2024-02-30 01/02/2024 12:61 31 Dec".split(),
    "9" * 400,
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=30).map("".join)
cells = st.lists(st.sampled_from(PIECES), max_size=3).map("".join)
documents = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | cells,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(NAMES.split()) | cells, inner, max_size=4)
    ),
    max_leaves=12,
)


def cases(table):
    assert all(tuple(row) == table.columns for row in table.rows)
    return read_cases(table, find_columns(table))


def answers(values):
    return cases(
        read_json(json.dumps([{"input": f"q{n}", "expected": v} for n, v in enumerate(values)]), "f", (), None)
    )


TEXT_PARSERS = {
    "csv": lambda text: cases(read_delimited(text, "f", (), ",")),
    "tsv": lambda text: cases(read_delimited("input\texpected\n" + text, "f", (), "\t")),
    "paper": lambda text: parse_playbook("## RULES\n[str-00001] " + text, "f"),
    "reply": without_thoughts,
    "template": lambda text: render(text, dict.fromkeys(variables(text), "{{x}}")),
    "redactor": Redactor(personal=True, patterns=[r"\pL\d*"]),
    "markdown": passages.markdown,
    "plain text": passages.indented,
    "comments": lambda text: [list(comments.remarks(name, text)) for name in ("a.py", "a.ts", "a.sh")],
}
JSON_PARSERS = {
    "table": lambda text: cases(read_json(text, "f", (), None)),
    "playbook": lambda text: parse_playbook(text, "f"),
    "traces": lambda text: read_traces(text, "f"),
}


@given(texts)
def test_any_text(text):
    for parse in (TEXT_PARSERS | JSON_PARSERS).values():
        with suppress(InputError):
            parse(text)


@given(documents, st.sampled_from(NAMES.split()))
def test_any_json(document, name):
    nearly_right = {"content": "A rule.", "task": "A task.", "input": "Why?", "expected": "So.", name: document}
    in_metadata = {"content": "A rule.", "metadata": {name: document}}
    for value in (document, [nearly_right], [in_metadata], {"bullets": [], name: document}):
        for parse in JSON_PARSERS.values():
            with suppress(InputError):
                parse(json.dumps(value))


@given(st.lists(cells | st.integers() | st.floats(), min_size=1, max_size=4))
def test_any_answers(values):
    with suppress(InputError):
        assert len(answers(values).cases) <= len(values)


@given(documents, st.integers(1, 9))
def test_json_is_read_as_the_standard_library_reads_it_and_measured_outside_its_strings(document, step):
    def containers(value):
        inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else None
        return 0 if inner is None else 1 + sum(map(containers, inner))

    text = json.dumps(document)
    assert json.dumps(parse_json(text, "f")) == text
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_size, "_STEP", step)
        patch.setattr(json_size, "MOST_CONTAINERS", containers(document))
        json_size.check_json_size(text, "f")
        with pytest.raises(InputError, match="limit"):
            json_size.check_json_size(f"[{text}]", "f")


@given(st.lists(documents.filter(lambda row: not isinstance(row, list)), min_size=1, max_size=8), st.booleans())
def test_rows_are_counted_without_parsing_them(items, wrapped):
    rows = [json.dumps(item) if number % 2 else {"input": json.dumps(item)} for number, item in enumerate(items * 2)]
    text = json.dumps({"data": rows} if wrapped else rows)
    assert (json_size.has_more_rows(text, len(rows) - 1), json_size.has_more_rows(text, len(rows))) == (True, False)


BOOK = workbook_bytes([["input", "expected"], ["Why?", 1.5], ["When?", date(2024, 2, 3)], ["=1+1", True]])
SHEET = "xl/worksheets/sheet1.xml"
XML = "A1 A0 B9999 XFD2 ZZZZ1 1e999 -1 60 2958466 nan s b d e n str inlineStr hidden"
XML += " _xD800_ _x0000_ &#0; &x; <f>1</f> </row>"


@given(st.data())
def test_any_workbook(data):
    """Values, attributes and tags are swapped inside a sound archive, and then perhaps a byte of the archive itself."""
    with zipfile.ZipFile(io.BytesIO(BOOK)) as book:
        parts = {name: re.split(r'([<>"])', book.read(name).decode()) for name in book.namelist()}
    for name in data.draw(st.lists(st.just(SHEET) | st.sampled_from(list(parts)), max_size=3)):
        values = [place for place, piece in enumerate(parts[name]) if piece.replace(".", "").isalnum()]
        place = data.draw(st.sampled_from(values or [0]) | st.integers(0, len(parts[name]) - 1))
        parts[name][place] = data.draw(st.sampled_from(XML.split()) | cells)
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as book:
        for name, pieces in parts.items():
            book.writestr(zipfile.ZipInfo(name), "".join(pieces))
    raw = bytearray(buffer.getvalue())
    for place, byte in data.draw(st.lists(st.tuples(st.integers(-600, 600), st.integers(0, 255)), max_size=1)):
        raw[place] = byte
    with suppress(InputError):
        cases(read_workbook(bytes(raw), "f", (), None))
