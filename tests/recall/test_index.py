"""The in-memory index of a playbook."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from afterwit import Lesson
from afterwit.embeddings import open_embedder
from afterwit.recall import Index
from afterwit.recall.index import best

EMPTY = Index(open_embedder("words"))
keys = st.sampled_from([f"ctx-{letter}" for letter in "abcde"])
texts = st.lists(st.sampled_from(["retry", "upload", "src/db.py", "503", "迁移", "?"]), min_size=1, max_size=4).map(
    " ".join
)
lessons = st.builds(
    Lesson,
    id=keys,
    content=texts,
    answer=st.none() | st.just("yes"),
    status=st.sampled_from(["live", "live", "retired", "pending"]),
    pinned=st.booleans(),
)
revisions = st.tuples(st.lists(lessons, max_size=4, unique_by=lambda lesson: lesson.id), st.sets(keys, max_size=1))


@given(st.lists(revisions, max_size=5), texts)
def test_revising_an_index_gives_what_building_it_afresh_would(steps, query):
    index, live = EMPTY, {}
    for revised, gone in steps:
        earlier, as_it_was = index, list(index.lessons)
        index = index.revised(revised, gone=gone)
        assert list(earlier.lessons) == as_it_was
        latest = dict.fromkeys(gone) | {lesson.id: lesson for lesson in revised}
        live = {key: each for key, each in (live | latest).items() if each and each.status == "live"}

    assert {lesson.id: lesson for lesson in index.lessons} == live
    rebuilt = EMPTY.revised(index.lessons)
    assert index.traits.tolist() == rebuilt.traits.tolist()
    for measure in ("meaning", "words", "coverage"):
        assert np.allclose(getattr(index.match(query), measure), getattr(rebuilt.match(query), measure))
    assert all(index.get(key) == live.get(key) for key in ("ctx-a", "ctx-b"))


def test_a_revised_lesson_keeps_its_place():
    index = EMPTY.revised(Lesson(id=f"ctx-{number}", content=f"Rule {number}.") for number in range(3))
    revised = index.revised([Lesson(id="ctx-new", content="New."), Lesson(id="ctx-1", content="Changed.")])
    assert [lesson.content for lesson in revised.lessons] == ["Rule 0.", "Changed.", "Rule 2.", "New."]


@given(st.lists(st.integers(0, 4), max_size=12), st.integers(0, 14))
def test_the_best_rows_are_those_of_a_stable_sort(scores, count):
    rows = range(0, len(scores), 2)
    found = best(np.array(scores, float), np.array(rows, int), count)
    assert found.tolist() == sorted(rows, key=lambda row: -scores[row])[:count]
