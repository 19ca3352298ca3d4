"""Telling a rewording from a different rule. Embeddings cannot: opposites score 0.98."""

import re

from afterwit.core.words import terms

_NEGATIONS = frozenset(
    "not no never none nor neither cannot avoid without unless except 不要 禁止 不能 不得 切勿".split()
)
_PIVOTS = frozenset("not than over instead before after then to from above below".split())
_FILLERS = frozenset(
    "a an the is are be do does of on in at for to and or it its this that you your should must always"
    " please any all if when then with by as make sure ensure remember don doesn".split()
)
_OPPOSITES = [
    tuple(frozenset(side.split()) for side in pair.split("/"))
    for pair in (
        "before first earlier/after last later",
        "above over more greater higher larger exceeds most max maximum/below under less fewer lower smaller"
        " least min minimum",
        "enable enabled allow accept approve include/disable disabled deny forbid reject refuse exclude",
        "true/false",
        "and both/or either",
        "increase raise up/decrease reduce down",
        "add create keep/remove delete drop",
        "ascending/descending",
        "sync synchronous/async asynchronous",
        "required mandatory/optional",
        "percentage percent/fraction decimal",
    )
]
_SIGNS = re.compile(r"[<>!=]=|(?<![-=])[<>]|[≤≥≠]|(?<![\w-])--?\w+")
SWAP_WORDS = 2


def loses(rule: str, text: str) -> str | None:
    """What `text` would reverse or drop if it took the place of `rule`. In doubt, it says something is lost."""
    old, new = terms(rule), terms(text)
    missing = [word for word in dict.fromkeys(old) if word not in new and word not in _FILLERS]
    arrived = {word for word in new if word not in old and word not in _FILLERS}
    if sum(map(_negates, old)) != sum(map(_negates, new)):
        return "one says not to"
    if exact := [word for word in missing if re.search(r"[\d_./+#]", word)]:
        return f"'{exact[0]}' would be lost"
    if signs := set(_SIGNS.findall(rule)) ^ set(_SIGNS.findall(text)):
        return f"only one has '{min(signs)}'"
    for sides in _OPPOSITES:
        for ours, theirs in (sides, sides[::-1]):
            if (gone := ours & set(old) - set(new)) and (come := theirs & set(new) - set(old)):
                return f"'{min(gone)}' would become '{min(come)}'"
    if _swapped(old, new):
        return "the same things stand the other way round"
    changed = [word for word in missing if not (_negates(word) or any(_same_stem(word, other) for other in new))]
    if changed and not arrived:
        return f"'{max(changed, key=len)}' would be lost"
    if 0 < len(changed) <= SWAP_WORDS and 0 < len(arrived) <= SWAP_WORDS:
        return f"'{changed[0]}' would become '{min(arrived)}'"
    return None


def _negates(word: str) -> bool:
    return word in _NEGATIONS or word.endswith("n't")


def _swapped(old: list[str], new: list[str]) -> bool:
    """Whether words cross a pivot in both directions, as in "pnpm, not npm" and "npm, not pnpm"."""
    for pivot in _PIVOTS & set(old) & set(new):
        before, after = (
            (set(words[: words.index(pivot)]) - _FILLERS, set(words[words.index(pivot) :]) - _FILLERS)
            for words in (old, new)
        )
        if (before[0] - before[1]) & (after[1] - after[0]) and (before[1] - before[0]) & (after[0] - after[1]):
            return True
    return False


def _same_stem(one: str, other: str) -> bool:
    shorter = min(len(one), len(other))
    return shorter >= 4 and abs(len(one) - len(other)) <= 3 and one[: shorter - 1] == other[: shorter - 1]
