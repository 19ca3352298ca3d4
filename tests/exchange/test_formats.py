"""Importing and exporting playbooks."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterwit import InputError, Lesson, Project
from afterwit.core import ids
from afterwit.exchange import Entry, bullets, paper
from tests.learning.depot import pupil, rows, rule

PAPER = """\
## STRATEGIES & INSIGHTS
[str-00001] helpful=5 harmful=1 :: Read every page of a listing.
[str-00002] Log in first:
```python
# the token lasts an hour
if expired:
    [token] = login()

print(token)
```

## EMPTY SECTION

## APIs TO AVOID
[err-00001] helpful=2 harmful=0 :: Read every page of a listing.
[err-00002] Amounts are in cents :: not dollars.
[err-00002] 日付は UTC で保存する
"""


@pytest.fixture
def file(tmp_path):
    def write(content):
        path = tmp_path / "playbook"
        path.write_bytes((content if isinstance(content, str) else json.dumps(content)).encode())
        return path

    return write


def held(project):
    return [(each.id, each.says(), each.credit.helpful, each.credit.harmful) for each in project.lessons()]


@pytest.mark.parametrize("text", [PAPER, "\ufeff" + PAPER.replace("\n", "\r\n")], ids=["plain", "windows"])
def test_the_papers_text_is_read_whole(project, file, text):
    imported = project.import_file(file(text))

    assert (imported.read, imported.added, imported.repeats) == (5, 4, 1)
    first, code, cents, japanese = project.lessons()
    assert (first.section, first.credit.helpful, first.credit.harmful) == ("strategies_and_insights", 7, 1)
    assert code.content == PAPER[PAPER.index("Log in") : PAPER.index("\n\n## EMPTY")]
    assert (cents.content, japanese.section) == ("Amounts are in cents :: not dollars.", "apis_to_avoid")
    assert all(ids.is_lesson_id(lesson.id) for lesson in project.lessons())


@pytest.mark.parametrize("form", ["json", "paper"])
def test_an_export_imports_as_the_same_playbook_and_twice_is_once(project, file, form):
    project.import_file(file(PAPER))
    project.add("## Not a heading\n[not-1] a rule", section="API tips: C++")
    exported = file(project.export(form))

    with Project.open("copy") as copy:
        copy.import_file(exported)
        assert copy.import_file(exported).version is None
        assert held(copy) == held(project)


def test_importing_the_papers_text_keeps_what_that_format_cannot_say(project, file):
    project.add("Use UTC.", pinned=True, domain="time", section="FAQ")
    assert project.import_file(file(project.export("paper"))).version is None


def test_json_carries_examples_pins_and_the_task(project, file):
    project.train(rows(8), instructions="Pick the dock.", model=pupil())
    project.add("Be brief.", pinned=True, domain="style")
    with Project.open("copy") as copy:
        copy.import_file(file(project.export()))
        assert (held(copy), copy.task) == (held(project), project.task)
    with pytest.raises(InputError, match="8 examples"):
        project.export("paper")


def test_a_known_id_is_updated_and_keeps_its_credit(project, file):
    for content in ("Old wording.", "New wording."):
        imported = project.import_file(file({"bullets": [{"id": "ctx-1", "content": content, "helpful_count": 3}]}))
    assert (imported.added, imported.updated) == (0, 1)
    assert [(each.content, each.credit.helpful) for each in project.lessons()] == [("New wording.", 3)]


@pytest.mark.parametrize("name", ["str-00001", "ctx-00001"])
def test_two_files_that_number_their_rules_alike_do_not_overwrite_each_other(project, file, name):
    for content in ("Of the first team.", "Of the second team."):
        project.import_file(file(f"[{name}] {content}"))
    assert len(project.lessons()) == 2


def test_the_prompt_export_has_the_briefing_every_rule_and_an_example_of_each_answer():
    with Project.open("test", example_tokens=80) as project:
        project.train(sorted(rows(12)), instructions="Pick the dock.", model=pupil())
        text = project.export("prompt")
    assert text.startswith("Pick the dock.")
    assert all(part in text for part in (rule("apples"), "Answer: north", "Answer: south", "Answer: west"))
    assert text.count("Input: ") < 12


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("# Only a title", "no `\\[id"),
        ('{"bullets": [', "not valid JSON"),
        ("text,label\na,b\n", "afterwit train"),
        ("[str-00001] Fine.\n[str-00002] helpful=1 harmful=0 :: \n", "str-00002"),
        ({"rows": []}, "not a playbook"),
        (["Fine.", {"id": "ctx-2"}], "Bullet 2 .* content"),
        (["Fine.", {"content": " "}], "Bullet 2"),
        ([{"content": "Fine.", "helpful_count": -1}], "helpful_count"),
        ({"bullets": ["Fine."], "task": {"labels": 3}}, "task"),
        ({"bullets": ["Fine."], "task": {"metric": "bleu"}}, "no metric 'bleu'"),
    ],
)
def test_a_bad_file_is_explained_and_none_of_it_is_imported(project, file, content, message):
    with pytest.raises(InputError, match=message):
        project.import_file(file(content))
    assert (project.history(), project.task) == ([], None)


pieces = st.sampled_from(["\n", "\n\n", "    ", "## A", "[a-1] ", "helpful=1 harmful=2 :: ", "Input: ", "\nAnswer: "])
texts = st.lists(pieces | st.text(max_size=6), max_size=6).map(lambda parts: "".join(parts).strip()).filter(bool)
counts = st.integers(0, 10**6) | st.sampled_from([0.5, 0.00001])
sections = st.sampled_from(["general", "api_tips", "API tips", "c++", "???", "数据", "a__b", "2024"])


def entries(**fields):
    lessons = st.builds(Lesson, content=texts, section=sections, source=st.just("import"), **fields)
    return st.lists(st.builds(Entry, lessons, counts, counts), min_size=1, max_size=3)


def said(found):
    return sorted((entry.lesson.id, entry.lesson.says(), entry.helpful, entry.harmful) for entry in found)


@given(entries(answer=st.none() | texts, pinned=st.booleans(), domain=st.none() | sections))
def test_json_round_trip(written):
    document = json.loads(json.dumps(bullets.to_document(written)))
    assert said(bullets.from_document(document, "test")[0]) == said(written)


@given(entries())
def test_paper_round_trip(written):
    assert said(paper.read(paper.write(written), "test")) == said(written)
