"""Reading the playbook: its lessons with their credit, and its history."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from afterwit.core.errors import InputError
from afterwit.core.lessons import Lesson, Status, Version, rule_key
from afterwit.core.patterns import Pattern, fields_of
from afterwit.core.task import Task
from afterwit.store import Transaction, census, feedback, lessons, playbook, projects, tasks
from afterwit.workflows.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Difference:
    """In what two versions serve."""

    old: int
    new: int
    added: list[Lesson]
    removed: list[Lesson]
    changed: list[tuple[Lesson, Lesson]]


def task(workspace: Workspace) -> Task | None:
    with workspace.store.read() as tx:
        return projects.task(tx)


def history(workspace: Workspace) -> list[Version]:
    with workspace.store.read() as tx:
        return [tasks.without_task(version) for version in playbook.history(tx)]


def revisions(workspace: Workspace, lesson: str) -> list[Lesson]:
    with workspace.store.read() as tx:
        return lessons.history(tx, lesson) or [lessons.get(tx, lesson)]


def diff(workspace: Workspace, old: int | None, new: int | None) -> Difference:
    with workspace.store.read() as tx:
        new = projects.state(tx).live_version if new is None else new
        old = playbook.parent(tx, new) if old is None else old
        then, now = (lessons.heads_of(tx, number).items() for number in (old, new))
        before, after = (
            {lesson.id: lesson for lesson in lessons.at(tx, dict(differing)) if lesson.status == "live"}
            for differing in (then - now, now - then)
        )
    return Difference(
        old,
        new,
        added=[lesson for key, lesson in after.items() if key not in before],
        removed=[lesson for key, lesson in before.items() if key not in after],
        changed=[(was, after[key]) for key, was in before.items() if after.get(key, was).says() != was.says()],
    )


def patterns(
    workspace: Workspace,
    *,
    section: str | None,
    status: Status | None,
    version: int | None,
    domain: str | None = None,
    min_reward: float | None = None,
) -> list[Pattern]:
    with workspace.store.read() as tx:
        found = lessons.current(tx) if version is None else lessons.in_version(tx, version)
        credited = _credited(tx, [lesson for lesson in found if status in (None, lesson.status)], None)
    return [each for each in credited if _fits(each, each.credit.reward, section, domain, min_reward)]


def find(workspace: Workspace, ids: Sequence[str], rules: Sequence[str]) -> list[Pattern]:
    with workspace.store.read() as tx:
        same = lessons.with_keys(tx, map(rule_key, rules))
        found = lessons.current(tx, [*ids, *(lesson.id for lesson in same)])
        return _credited(tx, found, [lesson.id for lesson in found])


def top(
    workspace: Workspace, *, limit: int, section: str | None, domain: str | None, min_reward: float | None
) -> list[Pattern]:
    """Of two with the same reward, the older comes first."""
    if limit < 1:
        raise InputError(f"The limit must be 1 or more, not {limit}.")
    with workspace.store.read() as tx:
        credit = feedback.credit(tx)
        live = [(item, credit[item.id].reward) for item in census.outlines(tx) if item.status == "live"]
        rewards = {item.id: reward for item, reward in live if _fits(item, reward, section, domain, min_reward)}
        return live_patterns(tx, sorted(rewards, key=lambda key: -rewards[key])[:limit])


def domains(workspace: Workspace, min_patterns: int) -> dict[str | None, int]:
    with workspace.store.read() as tx:
        sizes = Counter(item.domain for item in census.outlines(tx) if item.status == "live")
    return {name: size for name, size in sizes.most_common() if size >= min_patterns}


def live_patterns(tx: Transaction, ids: Collection[str]) -> list[Pattern]:
    """Those of these lessons that are live, in the order given."""
    live = {lesson.id: lesson for lesson in lessons.current(tx, ids) if lesson.status == "live"}
    return _credited(tx, [live[key] for key in ids if key in live], ids)


def _credited(tx: Transaction, found: list[Lesson], ids: Collection[str] | None) -> list[Pattern]:
    credit, proven = feedback.credit(tx, ids), playbook.proven(tx)
    return [Pattern(**fields_of(lesson), credit=credit[lesson.id], proven=lesson.version in proven) for lesson in found]


def _fits(
    lesson: Lesson | census.Outline, reward: float, section: str | None, domain: str | None, min_reward: float | None
) -> bool:
    return (
        section in (None, lesson.section)
        and domain in (None, lesson.domain)
        and (min_reward is None or reward >= min_reward)
    )
