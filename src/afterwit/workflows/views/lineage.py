"""Which version came from which, and what each revised. It only grows, so it may be read while it catches up."""

from collections.abc import Collection
from dataclasses import dataclass, field

from afterwit.core.errors import NotFoundError
from afterwit.store import Transaction, catalogue


@dataclass
class Lineage:
    parents: dict[int, int] = field(default_factory=lambda: {0: 0})
    written: dict[int, list[str]] = field(default_factory=dict)
    """The lessons that each version revised."""
    revisions: dict[str, list[int]] = field(default_factory=dict)
    """The versions that revised each lesson."""
    positions: dict[str, int] = field(default_factory=dict)
    taught: dict[str, list[str]] = field(default_factory=dict)
    """The lessons that were learned from each episode."""
    newest: int = 0

    def catch_up(self, tx: Transaction) -> None:
        if not (new := catalogue.parents_after(tx, self.newest)):
            return
        self.parents |= new
        for version, lesson, position, episodes in catalogue.revisions_after(tx, self.newest):
            self.written.setdefault(version, []).append(lesson)
            self.revisions.setdefault(lesson, []).append(version)
            self.positions[lesson] = position
            for episode in episodes:
                self.taught.setdefault(episode, []).append(lesson)
        self.newest = max(new)

    def parent(self, number: int) -> int:
        if number not in self.parents:
            raise NotFoundError(f"This project has no version {number}.")
        return self.parents[number]

    def heads(self, number: int, lessons: Collection[str]) -> dict[str, int]:
        """For each of these lessons that is in a version, the version that last revised it."""
        made = {key: self.revisions.get(key, []) for key in lessons}
        oldest, ancestors = min((min(each) for each in made.values() if each), default=number + 1), set()
        while number >= oldest:
            ancestors.add(number)
            number = self.parent(number)
        return {key: max(found) for key, each in made.items() if (found := ancestors.intersection(each))}

    def revised_between(self, one: int, other: int) -> list[str]:
        """The lessons that either version has revised since the last one that both descend from, oldest first."""
        for number in (one, other):
            self.parent(number)
        found: list[str] = []
        while one != other:
            if one < other:
                one, other = other, one
            found += self.written.get(one, ())
            one = self.parents[one]
        return sorted(dict.fromkeys(found), key=self.positions.__getitem__)
