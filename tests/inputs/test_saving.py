"""Files as editors, Windows and chats leave them."""

import io
import json
import sys

import pytest

from afterwit import InputError, files, identity, settings
from afterwit.datasets import Table, find_columns, read_cases
from afterwit.exchange import read_playbook
from afterwit.exchange.traces import read_traces
from afterwit.prompts import variables

WORD = "caf\u00e9"
KINDS = {
    "config.toml": (f'# mine\norg = "{WORD}"\n', lambda path: settings.from_file(path.parent)["org"]),
    ".afterwit.json": (f'{{\n"org": "{WORD}"\n}}\n', lambda path: identity.binding(path.parent)["org"]),
    "book.json": (f'[\n{{"content": "{WORD}"}}\n]\n', lambda path: read_playbook(path)[0][0].lesson.content),
    "book.txt": (f"## RULES\n[str-00001] {WORD}\n", lambda path: read_playbook(path)[0][0].lesson.content),
    "traces.jsonl": (
        f'{{"task": "a"}}\n{{"task": "{WORD}"}}\n',
        lambda path: read_traces(files.read_text(path), "traces")[1].task,
    ),
    "prompt.txt": (f"First\n{WORD}\n", lambda path: files.read_text(path).split("\n")[1]),
}
JSON_KINDS = [name for name in KINDS if ".json" in name]


def read(folder, name, data):
    (folder / name).write_bytes(data)
    return KINDS[name][1](folder / name)


@pytest.mark.parametrize("name", KINDS)
def test_a_byte_order_mark_and_line_ends_change_nothing(tmp_path, name):
    for encoding, ending in [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-8", "\r")]:
        assert read(tmp_path, name, KINDS[name][0].replace("\n", ending).encode(encoding)) == WORD


@pytest.mark.parametrize("name", KINDS)
def test_another_encoding_is_named_as_the_cause(tmp_path, name):
    for encoding in ("utf-16", "cp1252"):
        with pytest.raises(InputError, match=r"line \d: this is not UTF-8"):
            read(tmp_path, name, KINDS[name][0].encode(encoding))


@pytest.mark.parametrize("name", JSON_KINDS)
def test_pasted_json_is_read_or_its_fault_is_named(tmp_path, name):
    text = KINDS[name][0]
    assert read(tmp_path, name, f"```json\n{text}```\n".encode()) == WORD
    for changed, cause in [(f"// mine\n{text}", "Remove the comment"), (text.replace(f'{WORD}"', 'x",'), "comma")]:
        with pytest.raises(InputError, match=cause):
            read(tmp_path, name, changed.encode())


def test_trace_files_may_be_joined_end_to_end():
    text = "\ufeff".join(json.dumps({"task": task}, indent=2) for task in "ab")
    assert [trace.task for trace in read_traces(text, "traces")] == ["a", "b"]


def test_standard_input_is_read_as_a_file_is_whatever_the_locale(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(f"{WORD}\r\n".encode("utf-8-sig")), "cp1252"))
    assert files.read_stdin() == f"{WORD}\n"


def test_a_label_typed_another_way_is_the_same_label():
    labels = ["Tax", "Tax", "TAX.", "\uff34\uff41\uff58", "cd ..", "cd ."]
    table = Table.of({"input": f"ticket {number}", "label": label} for number, label in enumerate(labels))
    assert [case.expected for case in read_cases(table, find_columns(table)).cases] == ["Tax"] * 4 + labels[4:]


def test_a_no_break_space_does_not_hide_a_variable():
    assert variables("Hello {{\u00a0name\u00a0}}") == ("name",)


def test_bootstrap_reads_pasted_text_and_counts_what_it_cannot_decode(project, folder):
    (folder / "AGENTS.md").write_bytes(
        "- Always\u00a0store\u00a0cafe\u0301\u00a0prices\u00a0as\u00a0cents\r\n".encode()
    )
    (folder / "CONTRIBUTING.md").write_bytes(f"- Never push {WORD} code to main\n".encode("cp1252"))
    (folder / "testing").mkdir()
    (folder / "testing" / "cases.py").write_text("# WARNING: never call this fixture twice in one process\nx = 1\n")
    report = project.bootstrap(folder)
    assert [lesson.content for lesson in report.added] == [f"Always store {WORD} prices as cents."]
    assert report.skipped["not UTF-8"] == 1
