"""Reading a playbook a page at a time: its lessons, its versions, and how two versions differ."""

from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Generic, Literal, TypeVar

from afterwit.core.lessons import Lesson, Version
from afterwit.core.patterns import Credited, fields_of
from afterwit.core.text import fold
from afterwit.store import Transaction, feedback, lessons, projects
from afterwit.store import catalogue as stored
from afterwit.workflows.views import catalogue
from afterwit.workflows.workspace import Workspace

PER_PAGE = 25
Order = Literal["newest", "best", "worst"]
Item = TypeVar("Item")


@dataclass(frozen=True)
class Leaf(Generic[Item]):
    items: list[Item]
    number: int
    """Of this page, from 1."""
    total: int

    @property
    def first(self) -> int:
        return (self.number - 1) * PER_PAGE + 1

    @property
    def last(self) -> int:
        return min(self.total, self.number * PER_PAGE)


@dataclass(frozen=True, slots=True, kw_only=True)
class Sieve:
    """An empty field lets everything through."""

    words: str = ""
    status: str = "live"
    section: str = ""
    kind: str = ""
    """rule, example or pinned."""
    order: Order = "newest"


@dataclass(frozen=True, slots=True)
class Listing:
    leaf: Leaf[Credited]
    sizes: dict[str, int]
    """By status, whatever was asked for."""
    sections: list[str]
    version: int


@dataclass(frozen=True, slots=True)
class Contrast:
    old: int
    new: int
    live: int
    leaf: Leaf[tuple[Lesson | None, Lesson | None]]
    """Each lesson that was revised between the two, as each has it."""


def leaf_of(items: list[Item], number: int) -> Leaf[Item]:
    """A page past the end is the last one, since an action may have emptied it."""
    number = max(1, min(number, -(-len(items) // PER_PAGE)))
    return Leaf(items[(number - 1) * PER_PAGE : number * PER_PAGE], number, len(items))


def listing(workspace: Workspace, sieve: Sieve, number: int) -> Listing:
    with catalogue.opened(workspace) as (tx, held):
        found = [entry for entry in reversed(held.entries.values()) if entry.status == sieve.status]
        if sieve.section:
            found = [entry for entry in found if entry.section == sieve.section]
        if sieve.kind:
            found = [entry for entry in found if (entry.pinned if sieve.kind == "pinned" else entry.kind == sieve.kind)]
        for word in fold(sieve.words).split():
            found = [entry for entry in found if word in entry.words]
        if sieve.order != "newest":
            found.sort(key=attrgetter("reward"), reverse=sieve.order == "best")
        leaf = leaf_of(found, number)
        return Listing(
            Leaf(_credited(tx, [entry.id for entry in leaf.items]), leaf.number, leaf.total),
            {status: held.size(status) for status in ("live", "pending", "retired")},
            sorted({section for (_, section), size in held.sizes.items() if size}),
            projects.state(tx).live_version,
        )


def _credited(tx: Transaction, keys: list[str]) -> list[Credited]:
    """As the live version has them, in the order given."""
    held, credit = {lesson.id: lesson for lesson in lessons.current(tx, keys)}, feedback.credit(tx, keys)
    return [Credited(**fields_of(held[key]), credit=credit[key]) for key in keys if key in held]


def versions(workspace: Workspace, before: int | None, limit: int = PER_PAGE) -> list[Version]:
    """Newest first."""
    with catalogue.opened(workspace) as (tx, held):
        found = stored.versions_before(tx, before, limit)
        return [replace(version, revisions=len(held.lineage.written.get(version.number, ()))) for version in found]


def contrast(workspace: Workspace, old: int | None, new: int | None, number: int) -> Contrast:
    """`new` is by default the live version, and `old` the one that `new` was made from."""
    with catalogue.opened(workspace) as (tx, held):
        live = projects.state(tx).live_version
        new = live if new is None else new
        old = held.lineage.parent(new) if old is None else old
        leaf = leaf_of(held.lineage.revised_between(old, new), number)
        sides = [held.lineage.heads(side, leaf.items) for side in (old, new)]
        pairs = [[(key, side.get(key, 0)) for side in sides] for key in leaf.items]
        found = stored.revised(tx, (each for pair in pairs for each in pair))
    return Contrast(old, new, live, Leaf([(found.get(a), found.get(b)) for a, b in pairs], leaf.number, leaf.total))
