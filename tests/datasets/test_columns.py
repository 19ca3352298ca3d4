import pytest

from afterwit.core.errors import InputError
from afterwit.datasets import Columns, Table, find_columns, input_text


def table(names, empty=()):
    return Table.of([{name: "" if name in empty else "x" for name in names.split(",")}])


@pytest.mark.parametrize(
    ("names", "inputs", "expected"),
    [
        ("id,Text,Category", ("Text",), "Category"),
        ("Ground Truth,prompt,output", ("prompt",), "Ground Truth"),
        ("question,target,context", ("context", "question"), "target"),
        ("context,target", ("context",), "target"),
        ("instruction,input,output", ("instruction", "input"), "output"),
        ("review,label", ("review",), "label"),
        ("text,team", ("text",), "team"),
    ],
)
def test_columns_are_found_by_their_usual_names(names, inputs, expected):
    assert find_columns(table(names)) == Columns(inputs, expected)


def test_an_empty_context_is_left_out():
    assert find_columns(table("question,target,context", empty=["context"])).inputs == ("question",)


def test_named_columns_win_whatever_their_case_or_spacing():
    found = find_columns(table("text,Mail Body,Subject,Team,label"), inputs=["subject", "mail_body"], expected="TEAM")
    assert found == Columns(("Subject", "Mail Body"), "Team")


@pytest.mark.parametrize(("names", "column"), [("review", "review"), ("id,review", "review"), ("text,label", "text")])
def test_an_unlabelled_table_needs_only_its_input(names, column):
    assert find_columns(table(names), labelled=False) == Columns((column,), None)


@pytest.mark.parametrize(
    ("names", "options", "problem"),
    [
        ("a,b", {}, "usual name for the input"),
        ("id,text", {}, "usual name for the right answer"),
        ("id,label,date", {}, "usual name for the input"),
        ("question,context", {}, "usual name for the right answer"),
        ("text,question,label", {}, "could be the input"),
        ("question,answer,category", {}, "could be the right answer"),
        ("text,label,label (2)", {}, "could be the right answer"),
        ("text,label", {"expected": "team"}, "no column 'team'"),
        ("text,label", {"inputs": ["text"], "expected": "text"}, "both"),
    ],
)
def test_a_miss_or_a_tie_lists_the_columns_and_the_flags(names, options, problem):
    with pytest.raises(InputError, match=problem) as raised:
        find_columns(table(names), **options)
    assert ", ".join(map(repr, names.split(","))) in str(raised.value)
    assert "--input and --expected" in str(raised.value)


def test_input_text_names_its_columns_only_when_there_are_several():
    row = {"subject": " Late ", "body": None, "total": 0}
    assert input_text(row, Columns(("subject",), None)) == "Late"
    assert input_text(row, Columns(("subject", "body", "total"), None)) == "subject: Late\ntotal: 0"
