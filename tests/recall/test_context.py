"""What of a playbook goes into one prompt."""

from hypothesis import given
from hypothesis import strategies as st

from afterwit import Lesson
from afterwit.core.text import estimate_tokens
from afterwit.embeddings import open_embedder
from afterwit.recall import Allowance, Index, select
from afterwit.recall.context import render

HEADING_TOKENS = 4


def index_of(lessons):
    return Index(open_embedder("words")).revised(lessons)


texts = st.builds(str.__mul__, st.sampled_from(["retry ", "upload 503. ", "迁移", "a\n"]), st.integers(1, 60))
rules = st.lists(st.builds(Lesson, content=texts, pinned=st.booleans()), max_size=8)
examples = st.lists(st.builds(Lesson, content=texts, answer=st.sampled_from(["yes", "no", "long " * 30])), max_size=8)


@given(rules, texts, st.integers(0, 300))
def test_rules_are_sent_whole_within_their_allowance_and_omissions_are_counted(lessons, query, tokens):
    context = select(index_of(lessons), query, Allowance(rule_tokens=tokens), labelled=False)

    assert estimate_tokens(context.text) <= tokens + HEADING_TOKENS
    assert all(lesson in lessons for lesson in context.lessons)
    assert len(context.lessons) + context.omitted == len(lessons)
    if any(not lesson.pinned for lesson in context.lessons):
        assert all(lesson in context.standing for lesson in lessons if lesson.pinned)


@given(examples, texts, st.integers(0, 300), st.integers(0, 6), st.booleans())
def test_examples_keep_to_their_allowance_and_their_answers_are_never_cut(lessons, query, tokens, most, labelled):
    context = select(index_of(lessons), query, Allowance(example_tokens=tokens, examples=most), labelled=labelled)

    assert estimate_tokens(render(context.examples)) <= tokens + HEADING_TOKENS
    assert len(context.examples) <= most
    answers = {lesson.id: lesson.answer for lesson in lessons}
    assert all(example.answer == answers[example.id] for example in context.examples)


def test_all_rules_stand_while_they_fit_and_then_the_pinned_and_the_relevant():
    pinned, relevant = Lesson(content="Be polite.", pinned=True), Lesson(content="Retry uploads on 503.")
    filler = [Lesson(content=f"Stamp ledger page {number} twice.") for number in range(20)]
    index = index_of([*filler, relevant, pinned])

    roomy, tight = (select(index, "uploads fail with 503", Allowance(size), labelled=False) for size in (2_000, 16))

    assert (roomy.standing, roomy.retrieved) == ((*filler, relevant, pinned), ())
    assert (tight.standing, tight.retrieved, tight.omitted) == ((pinned,), (relevant,), 20)


def test_the_nearest_example_comes_last_unless_it_is_the_row_being_scored():
    far, near, own = (Lesson(content=text, answer=text) for text in ("red boat", "blue car", "fast blue car"))
    index = index_of([own, far, near])

    assert select(index, "Fast blue  car", Allowance(), labelled=False).examples == (far, near, own)
    for labelled in (False, True):
        unseen = select(index, "Fast blue  car", Allowance(), labelled=labelled, unseen=True)
        assert (unseen.examples, unseen.nearest_example) == ((far, near), near)
