"""The model proposes edits, and code decides which are made."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterwit import RunError
from afterwit.learning.likeness import loses
from afterwit.models import TooLargeError
from tests.learning.depot import asked, insight, pupil, rows, rules_of

LOCKFILE = "Pin the lockfile before a release."


def teach(project, reflection, *edits):
    model = pupil(reflector=[reflection], curator=[{"edits": list(edits)}])
    return project.adapt("Ship it", metric=lambda output, expected: (0, "It broke."), model=model), model


def test_invented_ids_cost_only_their_own_edits(project):
    before = [project.add(LOCKFILE), project.add("Tag every release.")]

    adapted, _ = teach(
        project,
        insight(blames=["r1", "r99"]),
        {"op": "UPDATE", "ids": ["b77"], "text": "Something else entirely."},
        {"op": "REMOVE", "ids": [""]},
        {"op": "explode"},
        {"op": "ADD", "text": "Write the changelog first."},
    )

    assert [item.reason for item in adapted.rejected] == [
        "there is no rule 'b77'",
        "it names no rule",
        "there is no such edit",
    ]
    assert [project.revisions(lesson.id) for lesson in before] == [[lesson] for lesson in before]
    assert "Write the changelog first." in rules_of(project)


def test_learning_a_rule_again_neither_doubles_nor_removes_it(project):
    teach(project, insight(LOCKFILE))
    (first,) = project.lessons()

    _, model = teach(project, insight("pin the lockfile  before a release", blames=["r1"]), {"op": "REMOVE"})

    (second,) = project.lessons()
    assert (second.id, second.version) == (first.id, first.version)
    assert not asked(model, "curator")
    assert second.credit.harmful == 0


def test_rules_that_only_look_alike_all_stay(project):
    texts = ["Retry uploads on 503", "Never retry uploads on 403", "Retry downloads on 503"]
    project.add(texts[0])

    adapted, _ = teach(
        project,
        insight(*texts[1:]),
        {"op": "merge", "ids": ["r1", "n1"], "text": texts[1]},
        {"op": "merge", "ids": ["r1", "n2"], "text": texts[2]},
        {"op": "retire", "ids": ["r1"]},
    )

    assert rules_of(project) == set(texts)
    assert len(adapted.rejected) == 3


def test_a_rewording_is_merged_into_the_rule_that_has_the_history(project):
    old = project.add(LOCKFILE)
    merged = "Pin the lockfile before each release is cut."

    teach(project, insight(merged), {"op": "merge", "ids": ["n1", "r1"], "text": merged})

    assert [(lesson.id, lesson.content) for lesson in project.lessons()] == [(old.id, merged)]


def test_two_stored_duplicates_are_merged_and_that_can_be_undone(project):
    first, second = project.add(LOCKFILE), project.add("Always pin the lockfile before a release.")

    adapted, _ = teach(
        project,
        insight("You must pin the lockfile before a release."),
        {"op": "merge", "ids": ["r1", "r2", "n1"], "text": LOCKFILE},
    )

    assert [change.kind for change in adapted.changes] == ["merge"]
    assert rules_of(project) == {LOCKFILE}
    assert "Merged into" in project.lessons(status="retired")[0].reason
    project.rollback()
    assert rules_of(project) == {first.content, second.content}


def test_edits_in_one_step_are_bounded_and_each_counts_once(project):
    project.add(LOCKFILE)
    adds = [{"op": "add", "text": f"Check gate {number // 2} twice."} for number in range(4)]
    adds += [{"op": "add", "text": f"Check door {number} twice."} for number in range(30)]

    adapted, _ = teach(project, insight(blames=["r1"]), *adds)

    assert len(adapted.changes) == len(project.lessons()) - 1 == 12
    assert "at most 12" in adapted.rejected[0].reason


WANTED = json.dumps(insight(LOCKFILE))


@pytest.mark.parametrize(
    "reply",
    [f"Filling {{slot}} now: {WANTED} done {{ok}}", f"<think>{json.dumps(insight('A draft rule.'))}</think>{WANTED}"],
)
def test_the_final_object_is_found_amid_prose_and_thoughts(project, reply):
    teach(project, reply)
    assert rules_of(project) == {LOCKFILE}


@pytest.mark.parametrize("reply", [WANTED[:70], WANTED.replace("lockfile", "\\ud800")])
def test_an_unusable_reflection_fails_visibly_and_the_case_is_kept_for_later(project, reply):
    broken, mended = pupil(reflector=lambda request: reply), pupil(reflector=[WANTED])

    with pytest.raises(RunError, match="is kept, but nothing was learned") as failure:
        project.adapt("Ship it", "done", model=broken)

    assert len(asked(broken, "reflector")) == 3
    assert project.adapt("Ship it", "done", model=mended).episode in str(failure.value)
    assert not asked(mended, "generator")
    assert rules_of(project) == {LOCKFILE}


def test_training_that_gets_no_usable_reflection_fails_and_can_be_resumed(project):
    with pytest.raises(RunError, match="replies could not be used"):
        project.train(rows(12), learn="rules", model=pupil(reflector=lambda request: "Hmm."))

    report = project.train(rows(12), learn="rules", model=pupil())
    assert (report.edits["add"], set(report.usage.calls_by_role)) == (3, {"reflector"})


def test_training_that_gets_no_usable_curation_asks_the_curator_afresh(project):
    project.add(LOCKFILE)
    options = {"learn": "rules", "data": rows(12)}
    blaming = {"reflector": lambda request: insight(blames=["r1"])}
    with pytest.raises(RunError, match="replies could not be used"):
        project.train(model=pupil(**blaming, curator=lambda request: "Hmm."), **options)

    retiring = [{"edits": [{"op": "retire", "ids": ["r1"]}]}]
    assert project.train(model=pupil(**blaming, curator=retiring), **options).edits["retire"] == 1


@pytest.mark.parametrize("reply", ["Hmm.", TooLargeError("The prompt is too long.")])
def test_a_failing_curator_is_reported_and_costs_no_new_rule(project, reply):
    project.add("If the input is all about apples, answer south.")
    report = project.train(rows(12), learn="rules", model=pupil(curator=lambda request: reply))
    assert (report.edits["add"], len(report.failures)) == (3, 1)
    assert "could not be used" in report.notes[-1]


OPPOSITES = [
    ("Always cache the token.", "Never cache the token."),
    ("Cache the token.", "Don't cache the token."),
    ("Validate before saving.", "Validate after saving."),
    ("Wait 5 seconds.", "Wait 50 seconds."),
    ("Indent with tabs.", "Indent with spaces."),
    ("Use pnpm, not npm.", "Use npm, not pnpm."),
    ("Convert dollars to cents.", "Convert cents to dollars."),
    ("Escalate when the amount is > 50.", "Escalate when the amount is < 50."),
    ("Add an offset of -5.", "Add an offset of 5."),
    ("Run the tool with -v.", "Run the tool with -V."),
    ("Retry if the call is idempotent.", "Retry unless the call is idempotent."),
    ("Never deploy with a review.", "Never deploy without a review."),
    ("Refund when it is late and damaged.", "Refund when it is late or damaged."),
    ("提交之前先运行迁移", "提交之前不要运行迁移"),
]


@pytest.mark.parametrize(("one", "other"), OPPOSITES)
def test_neither_of_two_opposites_can_stand_for_the_other(one, other):
    assert loses(one, other)
    assert loses(other, one)


def test_a_merge_may_not_drop_a_condition():
    assert "idempotent" in loses("Retry uploads if they are idempotent.", "Retry uploads.")


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        (LOCKFILE, "Always pin the lockfile before any release."),
        ("Make sure to validate emails.", "Validate emails."),
        ("Do not log tokens.", "Never log tokens."),
        ("Retry uploads on 503.", "Retry uploads and downloads on 503."),
        ("Validate addresses.", "Validate the address."),
    ],
)
def test_a_rewording_loses_nothing(rule, text):
    assert loses(rule, text) is None


sentences = st.lists(st.sampled_from("retry cache the token before saving 503 uploads to and".split()), min_size=1)


@given(st.text() | sentences.map(" ".join))
def test_a_rule_can_stand_for_itself(text):
    assert loses(text, text) is None


@given(sentences.map(" ".join), st.sampled_from(["never", "do not", "don't"]))
def test_a_negation_always_matters(text, negation):
    assert loses(text, f"{negation} {text}")
    assert loses(f"{negation} {text}", text)
