"""Whether "use X, not Y" contradicts an older rule, told from their words alone. The patterns are English."""

import re
from typing import Literal

from afterwit.core.text import sentences
from afterwit.core.words import terms

_AGAINST = re.compile(r"\b(?:not|never|no|avoid|stop|without|instead of|rather than|over)\b|n't\b")
_CLAUSES = re.compile(r"[,;:]\s|\s(?=but\s)")
_CONDITION = re.compile(r"\b(?:in|inside|under|for|on|when|if|unless|except|only|while|during|before|after)\s([^,;:]+)")
_ANYWHERE = frozenset("the a an this our all here now on repo repository project codebase future".split())


def contradicts(correction: str, wanted: str, unwanted: str, rule: str) -> Literal["surely", "perhaps"] | None:
    """Surely, if all that the rule says is to use what is unwanted, and both hold in the same cases."""
    rule = rule.lower().replace("\u2019", "'").strip()
    if not _prescribes(rule, unwanted) or _prescribes(rule, wanted):
        return None
    ours, theirs = _conditions(correction.lower()), _conditions(rule)
    if ours and theirs and not ours & theirs:
        return None
    return "surely" if ours == theirs and len(sentences(rule)) == 1 else "perhaps"


def _prescribes(rule: str, name: str) -> bool:
    verb = r"\b(?:uses?|using|run|prefer|with|via|(?:switched|moved|migrated) from \S+ to)"
    told = re.compile(rf"{verb} (?:the |an? )?`?(?:npx |python3? -m )?{re.escape(name.lower())}(?![\w/+-]|\.\w)")
    clauses = (clause for sentence in sentences(rule) for clause in _CLAUSES.split(sentence))
    return any(told.search(_AGAINST.split(clause)[0]) for clause in clauses)


def _conditions(text: str) -> set[str]:
    named = (_AGAINST.split(found)[0] for found in _CONDITION.findall(text))
    return {word for part in named for word in terms(re.split(r"\b(?:use|run|prefer|we)\b", part)[0])} - _ANYWHERE
