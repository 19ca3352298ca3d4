"""Choosing, by chance, which of a search's lessons the agent goes without."""

from collections.abc import Iterable
from dataclasses import dataclass

from afterwit.core.episodes import Holdout, Selected
from afterwit.core.lessons import Lesson
from afterwit.core.text import lot


@dataclass(frozen=True, slots=True)
class Lots:
    """One task's draws. They follow from `seed`, so all its searches agree, in any process, with nothing stored."""

    rate: float
    seed: object

    def holdout(self, lessons: Iterable[Lesson]) -> Holdout | None:
        """None if there is nothing that may be withheld."""
        chosen = tuple(Selected(each.id, each.version, self.withholds(each)) for each in lessons if not each.protected)
        return Holdout(self.rate, self._falls("playbook"), chosen) if chosen else None

    def withholds(self, lesson: Lesson) -> bool:
        return not lesson.protected and (self._falls("playbook") or self._falls(lesson.key))

    def chance(self, lesson: Lesson) -> float:
        """Of being shown, once it is selected."""
        return 1.0 if lesson.protected else (1 - self.rate) ** 2

    def _falls(self, subject: str) -> bool:
        return lot("withhold", self.seed, subject) < self.rate
