"""What a scored case says about the lessons that were served for it."""

from afterwit.core.credit import SUCCESS_FROM
from afterwit.core.episodes import Feedback
from afterwit.learning.conditions import label_of
from afterwit.learning.reflector import Reflection
from afterwit.learning.results import Result


def outcome(result: Result, episode: str) -> Feedback:
    """An example counts as used if its answer was given; a rule, if it is the nearest and the case went well."""
    applied = [example.id for example in result.context.examples if example.answer == result.output]
    rule = result.context.nearest_rule
    if rule and (result.score or 0) >= SUCCESS_FROM and label_of(rule) in (None, result.output):
        applied.append(rule.id)
    return Feedback(episode=episode, score=result.score, comment=result.comment, applied=tuple(applied))


def blame(reflection: Reflection, episode: str) -> list[Feedback]:
    """One vote for each reflection, however many cases it read."""
    if not reflection.blamed:
        return []
    return [Feedback(episode=episode, key="reflection", harmful=tuple(rule.id for rule in reflection.blamed))]
