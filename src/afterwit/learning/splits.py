"""Which rows teach, which guard, and which are only ever scored."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from afterwit.core.cases import Case

SHARE = 0.15
LEAST_ROWS = 5
SPLIT_FROM = 20
MOST_HELD_OUT = 100
MOST_TEST = 200


@dataclass(frozen=True, slots=True)
class Split:
    learn: tuple[Case, ...]
    held_out: tuple[Case, ...]
    """Never shown to the reflector. They do become examples, and each is answered without its own."""
    test: tuple[Case, ...]

    @property
    def training(self) -> tuple[Case, ...]:
        return self.learn + self.held_out


def split(cases: Sequence[Case], test: Sequence[Case] | None, seen: Collection[str]) -> Split:
    """Rows go by the hash of their input: a shuffle that the file's order cannot change.

    Those that an earlier run learned from (`seen`) are never tested on, and are the last to be held out.
    """
    scored = {case.id for case in test or ()}
    rows = sorted((case for case in cases if case.id not in scored), key=lambda case: (case.id in seen, case.id))
    size = max(LEAST_ROWS, round(SHARE * len(rows))) if len(rows) >= SPLIT_FROM else 0
    if test is None:
        test = [case for case in rows[: min(size, MOST_TEST)] if case.id not in seen]
        rows = rows[len(test) :]
    held = min(size, MOST_HELD_OUT)
    return Split(tuple(sorted(rows[held:], key=lambda case: case.id)), tuple(rows[:held]), tuple(test))
