import pytest

from afterwit.core.lessons import Change, Lesson
from afterwit.learning.contradiction import contradicts
from afterwit.store import playbook
from afterwit.workflows.playbook.superseding import with_superseded


def correct(project, *pairs, **fields):
    said = [Lesson(content=f"use {a}, not {b}", details={"wanted": a, "unwanted": b}, **fields) for a, b in pairs]
    with project._workspace.store.write() as tx:
        playbook.publish(tx, with_superseded(tx, [Change((lesson,)) for lesson in said]), "correction")
    return [lesson.content for lesson in project.lessons()]


@pytest.mark.parametrize(
    ("correction", "rule", "expected"),
    [
        ("use vitest, not jest", "Use jest.", "surely"),
        ("use vitest, not jest", "Run the tests with `npx jest --ci`.", "surely"),
        ("In this repo we use vitest, not jest", "Use jest, not vitest.", "surely"),
        ("use vitest, not jest", "Don't use vitest, use jest", "surely"),
        ("use vitest, not jest", "We switched from mocha to jest.", "surely"),
        ("In web, use vitest, not jest", "Use jest in web.", "surely"),
        ("use vitest, not jest", "Use jest for the legacy app.", "perhaps"),
        ("use vitest, not jest, in web", "Use jest.", "perhaps"),
        ("use vitest, not jest", "Use jest. Keep each test under a second.", "perhaps"),
        ("use vitest, not jest, in web", "Use jest in mobile.", None),
        ("use vitest, not jest", "Never use jest.", None),
        ("use vitest, not jest", "Use vitest instead of jest.", None),
        ("use vitest, not jest", "Use jest-dom matchers.", None),
        ("use vitest, not jest", "The jest cache is in tmp.", None),
    ],
)
def test_only_a_plain_contradiction_is_sure(correction, rule, expected):
    assert contradicts(correction, "vitest", "jest", rule) == expected


def test_a_correction_supersedes_reversibly(project):
    old = project.add("Use pip.", pinned=True)
    assert correct(project, ("uv", "pip")) == ["use uv, not pip"]
    assert project.revisions(old.id)[-1].reason == f"Superseded by {project.lessons()[0].id}."
    assert project.restore(old.id).status == "live"


def test_the_latest_correction_wins_in_whatever_order_they_are_read(project):
    assert correct(project, ("pip", "uv"), ("uv", "pip")) == ["use uv, not pip"]
    assert correct(project, ("pip", "uv"), created_at="2020-01-01") == ["use uv, not pip"]


@pytest.mark.parametrize(
    "old", [{"content": "Use pip in CI."}, {"content": "Use pip.", "triggers": {"commands": ["uv"]}, "guard": True}]
)
def test_a_doubt_or_a_guard_goes_to_a_person(project, old):
    old = project.add(**old)
    assert correct(project, ("uv", "pip")) == [old.content, "use uv, not pip"]
    (item,) = project.waiting()
    project.approve([item.id])
    assert [lesson.content for lesson in project.lessons()] == ["use uv, not pip"]
