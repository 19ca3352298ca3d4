"""Rules of the form "If ..., answer LABEL.", which code can read as well as a model."""

import re
from collections.abc import Iterable, Sequence

from afterwit.core.lessons import Lesson
from afterwit.core.text import fold

_FORM = re.compile(r"(?:If|When) (?P<condition>.+), answer (?P<label>.+?)\.?", re.DOTALL)


def label_of(rule: Lesson) -> str | None:
    """The label that a learned rule gives, unless an edit has since taken it out."""
    label = rule.details.get("label")
    return label if isinstance(label, str) and label in rule.content else None


def parts_of(rule: Lesson) -> tuple[str, str] | None:
    """The condition and the answer of a rule that says no more than this, whatever their letter case and spacing."""
    match = _FORM.fullmatch(rule.content)
    return (fold(match["condition"]), fold(match["label"])) if match and ". " not in match["label"] else None


def menu(rules: Iterable[Lesson], labels: Sequence[str]) -> dict[str, str]:
    """From a thing to say to the label that it means; empty if no rule has this form.

    A modest model can tell which rule fits an input, yet fail to carry its label over. So it is asked to quote the
    rule, and stopped as soon as the words tell the rules apart. A label without a rule stands for itself.
    """
    matches = (_FORM.fullmatch(rule.content) for rule in rules)
    conditions = {match[0]: match["label"] for match in matches if match and match["label"] in labels}
    if not conditions:
        return {}
    conditions |= {label: label for label in labels if label not in conditions.values()}
    return {_opening(text, label, conditions): label for text, label in conditions.items()}


def _opening(text: str, label: str, conditions: dict[str, str]) -> str:
    rivals = [other for other, meaning in conditions.items() if meaning != label]
    openings = (text[: word.end()] for word in re.finditer(r"\S+", text))
    return next((start for start in openings if not any(other.startswith(start) for other in rivals)), text)
