"""Input past each stated limit is refused by a process whose memory is capped."""

import json
import subprocess
import sys
import zipfile

import pytest

from afterwit.datasets import limits

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces RLIMIT_AS.")

CAPPED = """
import json, resource, sys
from pathlib import Path
from afterwit import InputError, files, identity, settings
from afterwit.datasets import read_table, workbook
from afterwit.exchange import read_playbook
from afterwit.exchange.traces import read_traces

readers = {
    "config": lambda path: settings.from_file(path.parent),
    ".afterwit": lambda path: identity.binding(path.parent),
    "playbook": read_playbook,
    "traces": lambda path: read_traces(files.read_text(path), "traces"),
    "stdin": lambda path: files.read_stdin(),
}
cap = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize() + 150 * 2**20
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
said = {}
for path in map(Path, sys.argv[1:]):
    try:
        readers.get(path.stem, read_table)(path)
    except (InputError, MemoryError) as error:
        said[path.name] = repr(error)
print(json.dumps(said))
"""


def sparse(size):
    def write(path):
        with path.open("wb") as file:
            file.truncate(size)

    return write


def text(head, repeated, times, tail=""):
    return lambda path: path.write_text(head + repeated * times + tail)


def workbook(member, repeated, millions):
    def write(path):
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book, book.open(member, "w") as part:
            for _ in range(millions * 10):
                part.write(repeated * 100_001)

    return write


CASES = {
    "large.csv": (sparse(limits.FILE_BYTES + 1), "200 MB"),
    "rows.csv": (text("input,expected\n", "ab,cd\n", limits.ROWS + 1), "1,000,000 rows"),
    "cells.csv": (text("", "a," * 999 + "a\n", 20_002), "20,000,000 cells"),
    "columns.csv": (text("", "ab,", limits.COLUMNS, "ab\n" + "c," * limits.COLUMNS + "c"), "1,000 columns"),
    "line.csv": (text("", "ab,", 10_000_000), "1,000 columns"),
    "cell.csv": (text('input,expected\n"', "x", 40_000_000), "1,000,000 characters"),
    "rows.jsonl": (text("", '{"input":"ab"}\n', limits.ROWS + 1), "1,000,000 rows"),
    "rows.json": (text('{"data":[', '{"input":"ab"},', limits.ROWS, '{"input":"ab"}]}'), "1,000,000 rows"),
    "objects.json": (text("[", "{},", 5_000_000, "{}]"), "4,000,000 objects"),
    "values.json": (text("[", "0,", 20_000_001, "0]"), "20,000,000 values"),
    "deep.json": (text("", "[", 1_000_000), "deep"),
    "rows.xlsx": (workbook("xl/worksheets/sheet1.xml", b"<row><c><v>1</v></c></row>", 1), "rows"),
    "cell.xlsx": (workbook("xl/sharedStrings.xml", b"x", 20), "1,000,000 characters"),
    "playbook.txt": (sparse(300_000_000), "256 MB"),
    "playbook.json": (text("[", "{},", 5_000_000, "{}]"), "4,000,000 objects"),
    "traces.jsonl": (text("", "0\n", 5_000_000), "Line 1"),
    "traces.json": (sparse(65_000_000), "64 MB"),
    "config.toml": (sparse(10**9), "1 MB"),
    ".afterwit.json": (sparse(10**9), "1 MB"),
    "stdin": (sparse(10**9), "64 MB"),
}


def test_each_limit_is_named_and_memory_does_not_run_out(tmp_path):
    paths = [tmp_path / name for name in CASES]
    for path in paths:
        CASES[path.name][0](path)
    with (tmp_path / "stdin").open("rb") as stdin:
        said = json.loads(subprocess.check_output([sys.executable, "-c", CAPPED, *paths], stdin=stdin))
    for path in paths:
        path.unlink()
    assert {name: said.get(name) for name, (_, limit) in CASES.items() if limit not in said.get(name, "")} == {}
