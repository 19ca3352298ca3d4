"""What code checks in a candidate before a row or a user meets it."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from afterwit.core.words import terms
from afterwit.learning.screening import COPIED_WORDS
from afterwit.optimization.config import Config
from afterwit.optimization.evidence import Observation
from afterwit.prompts import similarity, variables
from afterwit.prompts.templates import MOST_CHARACTERS

LEAST_SIMILARITY = 0.3
LEAST_CHARACTERS = 11
SHORTEST, LONGEST = 0.3, 3.0
LEAST_COPIED_WORDS = 4
REASONS = {
    "not_empty": "It is all but empty.",
    "within_budget": "The iterations are used up.",
    "complete": "It is cut off, or holds the model's thoughts.",
    "changed": "It is the same as its parent.",
    "same_variables": "It does not have exactly the same variables.",
    "locks_kept": "It changes a locked passage.",
    "length_reasonable": "Its length is not from 30% to 300% of its parent's.",
    "similarity_ok": "It is less than 30% like its parent.",
    "edit_distance_ok": "It changes more than max_edit_distance allows.",
    "nothing_copied": "It copies text from an example.",
}
_SINGLE_BRACES = re.compile(r"(?<!\{)\{[^\W\d][\w.]*\}(?!\})")
_THOUGHT = re.compile(r"</?think(?:ing)?>")


@dataclass(frozen=True, slots=True)
class SafetyCheck:
    checks: dict[str, bool]
    similarity: float

    @property
    def safe(self) -> bool:
        return all(self.checks.values())

    @property
    def reason(self) -> str:
        return " ".join(reason for name, reason in REASONS.items() if not self.checks[name])


def check(seen: Observation, text: str, iteration: int, config: Config) -> SafetyCheck:
    parent, text = seen.prompt.strip(), text.strip()
    alike = similarity(parent, text[:MOST_CHARACTERS])
    checks = {
        "not_empty": len(text) >= LEAST_CHARACTERS,
        "within_budget": iteration <= config.max_iterations,
        "complete": not _cut_off(parent, text),
        "changed": text.split() != parent.split(),
        "same_variables": _placeholders(text) == _placeholders(parent),
        "locks_kept": all(passage.strip() in text for passage in seen.locked),
        "length_reasonable": SHORTEST <= len(text) / max(1, len(parent)) <= LONGEST and len(text) <= MOST_CHARACTERS,
        "similarity_ok": alike >= LEAST_SIMILARITY,
        "edit_distance_ok": 1 - alike <= config.max_edit_distance,
        "nothing_copied": not _copies(seen, text),
    }
    return SafetyCheck(checks, round(alike, 3))


def limits(prompt: str, config: Config) -> str:
    """The rails, in words that a model can aim at. Pure additions stay within the edit distance up to this length."""
    alike = max(LEAST_SIMILARITY, 1 - config.max_edit_distance)
    longest = int(len(prompt) * min(LONGEST, 2 / alike - 1))
    return f"At most {longest} characters. At least {alike:.0%} of the wording must stay as it is."


def added(old: str, new: str) -> str:
    """The words that `new` brings in."""
    words = new.split()
    steps = SequenceMatcher(None, old.split(), words).get_opcodes()
    return " ... ".join(" ".join(words[start:end]) for kind, _, _, start, end in steps if kind in ("insert", "replace"))


def _placeholders(text: str) -> set[str]:
    """A caller's own backend may fill `{name}`, so that is guarded too, and is not the same as `{{name}}`."""
    return {*variables(text), *_SINGLE_BRACES.findall(text)}


def _cut_off(parent: str, text: str) -> bool:
    """For a reply that its endpoint did not mark as cut off."""
    stops_early = parent.startswith(text) and text[-1:].isalnum() and parent[len(text) :][:1] not in ("", "\n")
    open_fence = text.count("```") % 2 > parent.count("```") % 2
    return stops_early or open_fence or bool(set(_THOUGHT.findall(text)) - set(_THOUGHT.findall(parent)))


def _copies(seen: Observation, text: str) -> bool:
    """A long run of an example's words, or the whole of a short input. Short answers, such as labels, may be named."""
    new, old = (f" {' '.join(terms(each))} " for each in (text, seen.prompt))
    for sample in seen.failures:
        for source, least in ((sample.input, LEAST_COPIED_WORDS), (sample.expected, COPIED_WORDS)):
            words = terms(source)
            size = max(least, min(COPIED_WORDS, len(words)))
            runs = (f" {' '.join(words[start : start + size])} " for start in range(len(words) - size + 1))
            if any(run in new and run not in old for run in runs):
                return True
    return False
