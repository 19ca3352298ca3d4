"""What a scored case says about the lessons that were served for it."""

from afterwit.core.credit import SUCCESS_FROM
from afterwit.core.episodes import Feedback
from afterwit.core.lessons import rule_key
from afterwit.learning.conditions import label_of
from afterwit.learning.reflector import Reflection
from afterwit.learning.results import Result


def outcome(result: Result, episode: str) -> Feedback:
    """An example counts as used if its answer was given.

    When the case went well, so does one rule: the only one that gives that answer, or else the nearest.
    """
    applied = [example.id for example in result.context.examples if example.answer == result.output]
    giving = [rule for rule in result.context.lessons if label_of(rule) == result.output]
    rule = giving[0] if len(giving) == 1 else result.context.nearest_rule
    if rule and (result.score or 0) >= SUCCESS_FROM and label_of(rule) in (None, result.output):
        applied.append(rule.id)
    return Feedback(episode=episode, score=result.score, comment=result.comment, applied=tuple(applied))


def blame(reflection: Reflection, episode: str) -> list[Feedback]:
    """One vote for each reflection, however many cases it read. None against a rule that it proposes again."""
    proposed = {rule_key(proposal.text) for proposal in reflection.proposals}
    harmful = tuple(rule.id for rule in reflection.blamed if rule.key not in proposed)
    return [Feedback(episode=episode, key="reflection", harmful=harmful)] if harmful else []
