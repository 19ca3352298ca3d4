"""What code checks in any rule that a model wrote, before another model or a held-out row sees it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from afterwit.core.cases import Case
from afterwit.core.lessons import Rejection, rule_key
from afterwit.core.text import fold
from afterwit.core.words import terms

MOST_CHARACTERS = 1_000
COPIED_WORDS = 10
NAMES_FROM_ROWS = 10
"""Among fewer rows, a term of the trade is as rare as a customer's name."""


class Screen:
    """`cases` are all that the run learns from: they show which names and numbers belong to one row only."""

    def __init__(self, cases: Sequence[Case], rejected: Iterable[Rejection]) -> None:
        self.rejected: list[Rejection] = []
        self._reasons: dict[str, str] = {}
        self._rows_with = Counter(term for case in cases for term in _particulars(case.input) | _names(case.input))
        self._several = len(cases) >= NAMES_FROM_ROWS
        self.remember(rejected)

    def remember(self, rejected: Iterable[Rejection]) -> None:
        for item in rejected:
            self.rejected.append(item)
            self._reasons[_edit_key(item.edit)] = item.reason

    def refused_before(self, edit: str) -> str | None:
        reason = self._reasons.get(_edit_key(edit))
        return reason and f"it was refused before: {reason}"

    def fault(self, text: str, seen: Sequence[Case]) -> str | None:
        """Why this text cannot be a rule, given the cases that its writer saw."""
        if len(terms(text)) < 2:
            return "it says nothing"
        if len(text) > MOST_CHARACTERS:
            return f"it is longer than {MOST_CHARACTERS} characters"
        for case in seen:
            if case.expected and fold(case.expected) in fold(text) and (copied := self._copied(text, case)):
                return f"it gives one row's answer by quoting {copied}"
        return None

    def _copied(self, text: str, case: Case) -> str | None:
        shared = _particulars(text) & _particulars(case.input) - _particulars(case.expected or "")
        if own := [term for term in shared if self._rows_with[term] <= 1]:
            return f"'{max(sorted(own), key=len)}'"
        if self._several and (names := [n for n in _names(case.input) if n in text and self._rows_with[n] <= 1]):
            return f"'{min(names)}'"
        words, source = terms(text), " ".join(terms(case.input))
        runs = (" ".join(words[start : start + COPIED_WORDS]) for start in range(len(words) - COPIED_WORDS + 1))
        return "its words" if any(run in source for run in runs) else None


def _particulars(text: str) -> set[str]:
    return {term for term in terms(text) if len(term) > 3 and any(map(str.isdigit, term))}


def _names(text: str) -> set[str]:
    """Runs of capitalised words, other than at the start of a sentence."""
    return set(re.findall(r"(?<=[a-z,] )[A-Z][a-z]+(?: [A-Z][a-z]+)+", text))


def _edit_key(edit: str) -> str:
    """A text that was refused as an addition is no better as an update."""
    kind, _, text = edit.partition(": ")
    return f"{kind == 'retire'}{rule_key(text)}"
