"""Held-out rows, and how rows are split."""

import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterwit import Answer, Case, Lesson, RunError, Score
from afterwit.core.lessons import Change
from afterwit.embeddings import open_embedder
from afterwit.learning.guard import Guard
from afterwit.learning.scoring import Scorer, each
from afterwit.learning.splits import split
from afterwit.models import TransientError
from afterwit.recall import Allowance, Index
from tests.learning.depot import PARTS, insight, pupil, rows

EMPTY = Index(open_embedder("words"))
scores = st.sampled_from([0, 0.25, 0.5, 1, 1])


def guard_on(count, score, at_once=4):
    """`score(row, rules)` is what a row gets with those rules in its prompt."""

    async def agent(text, context):
        return Answer(str(score(int(text), [lesson.content for lesson in context.lessons])))

    async def metric(case, output):
        return Score(float(output))

    return Guard(Scorer(agent, metric, Allowance(), False, at_once), [Case(str(row)) for row in range(count)])


@given(st.lists(st.tuples(scores, scores), min_size=1, max_size=25), st.integers(1, 8))
def test_the_lazy_decision_is_that_of_the_full_means(pairs, at_once):
    calls = []

    def score(row, rules):
        calls.append((row, bool(rules)))
        return pairs[row][bool(rules)]

    candidate = EMPTY.revised([Lesson(content="A rule.")])
    check = asyncio.run(guard_on(len(pairs), score, at_once).check(EMPTY, candidate))

    old, new = (sum(side) / len(pairs) for side in zip(*pairs, strict=True))
    assert check.passed == (new >= old)
    assert check.candidate == new
    assert check.incumbent_least <= old <= check.incumbent_most
    assert len(calls) == len(set(calls))


@given(st.lists(st.integers(-3, 1), min_size=1, max_size=12))
def test_what_is_admitted_never_lowers_the_mean_and_nothing_goes_unreported(effects):
    changes = [Change((Lesson(content=f"{number} {effect}"),)) for number, effect in enumerate(effects)]

    def score(row, rules):
        return 0.5 + sum(int(rule.split()[1]) for rule in rules) / 128

    admission = asyncio.run(guard_on(2, score).admit(EMPTY, [], changes))

    assert score(0, [change.after[0].content for change in admission.changes]) >= 0.5
    assert len(admission.changes) + len(admission.refused) == len(changes)
    assert all(int(item.edit.split()[-1]) < 0 for item in admission.harmful)


def test_passing_every_training_row_says_nothing_of_the_held_out_ones(project):
    table = rows(25)
    memorised = set()

    def agent(text, playbook):
        if not playbook and len(memorised) < 20:
            memorised.add(text)
        return "right" if (text in memorised) == bool(playbook) else "wrong"

    report = project.train(
        table,
        test=rows(2, start=5000),
        learn="rules",
        agent=agent,
        metric=lambda output, expected: output == "right",
        model=pupil(reflector=lambda request: insight("Remember the rows.")),
    )

    assert (report.verdict, project.lessons()) == ("unchanged", [])
    assert "fell to 0%" in report.rejected[0].reason


def test_examples_that_lower_the_mean_do_not_go_live(project):
    def agent(text, playbook):
        return "confused" if "Solved cases" in playbook else dict(rows(40))[text]

    report = project.train(rows(40), learn="examples", agent=agent)

    assert (report.verdict, project.lessons()) == ("unchanged", [])
    assert "worked examples" in report.rejected[0].edit


def test_an_outage_on_the_baseline_promotes_nothing_and_leaves_no_zeros(project):
    table, calls = rows(40), []

    def flaky(request):
        calls.append(request)
        baseline = len(calls) > 28 and "Be careful" not in request.text
        return TransientError("503") if baseline else PARTS["generator"](request)

    options = {"learn": "rules", "attempts": 1}
    useless = {"reflector": lambda request: insight("Be careful.")}
    with pytest.raises(RunError, match="held-out rows failed"):
        project.train(table, model=pupil(generator=flaky, **useless), **options)
    assert project.history() == []

    report = project.train(table, model=pupil(**useless), **options)
    assert (report.verdict, report.test.gain.mean) == ("unproven", 0)
    assert report.held_out.incumbent_most == report.held_out.candidate
    assert [lesson.credit.harmful for lesson in project.lessons()] == [0]


def test_a_broken_metric_stops_the_run_early(project):
    model = pupil()
    with pytest.raises(RunError, match="ZeroDivisionError"):
        project.train(rows(200), metric=lambda output, expected: 1 / 0, model=model)
    assert len(model.requests) < 20
    assert project.history() == []


tables = st.sets(st.integers(0, 400), min_size=1, max_size=120).map(lambda keys: [Case(str(k), "x") for k in keys])


@given(tables, st.none() | tables, tables, st.randoms())
def test_a_split_is_a_partition_that_ignores_the_order_of_the_file(cases, test, earlier, random):
    seen = {case.id for case in earlier}
    parts = split(cases, test, seen)

    everything = [*parts.learn, *parts.held_out, *parts.test]
    assert len(everything) == len(set(everything))
    assert set(everything) == {*cases, *(test or ())}
    assert parts.test == tuple(test) if test else seen.isdisjoint(case.id for case in parts.test)
    assert bool(parts.held_out) == (len(set(cases) - set(test or ())) >= 20)
    assert split(random.sample(cases, len(cases)), test, seen) == parts


@pytest.mark.anyio
async def test_rows_run_at_once_up_to_the_limit_and_come_back_in_order():
    running, most = 0, 0

    async def work(item):
        nonlocal running, most
        most = max(most, running := running + 1)
        for _ in range(10 - item):
            await asyncio.sleep(0)
        running -= 1
        return item

    assert await each(range(10), work, 3) == list(range(10))
    assert most == 3
