"""The names that people give their columns."""

import re
from collections.abc import Iterable, Sequence

from afterwit.core.text import fold

INPUTS = frozenset(
    "input inputs text question questions query prompt message sentence utterance instruction "
    "problem request inputtext userinput usermessage userquery".split()
)
CONTEXTS = frozenset({"context"})
# These can only mean the right answer, so they win over names that might hold a model's answer or a topic.
RIGHT_ANSWERS = frozenset(
    "expected expectedoutput expectedanswer expectedlabel groundtruth gold goldlabel goldanswer "
    "correctanswer referenceanswer truelabel ideal".split()
)
ANSWERS = RIGHT_ANSWERS | frozenset(
    "answer answers label labels labeltext category target intent output outputs class response "
    "completion sentiment".split()
)


def key(name: str) -> str:
    """The form in which `Ground Truth`, `ground_truth` and `groundTruth` are one name."""
    return re.sub(r"[\s_\-\ufeff\u200b]", "", fold(name))


def stem(name: str) -> str:
    """The key without the number that tells a repeated column from the first."""
    return re.sub(r"\(\d+\)\Z", "", key(name))


def is_row_number(name: str) -> bool:
    return bool(re.fullmatch(r"id|uuid|idx|index|row|no\.?|nr|#|column\d+|unnamed:\d+", key(name))) or bool(
        re.search(r"[ _-][iI][dD]\Z|[a-z]I[dD]\Z", name)
    )


def recognition(names: Iterable[object], wanted: Sequence[str]) -> int:
    """How surely these are column names: 3 for all the wanted ones, or 1 each for input and answer."""
    keys = {key(name) for name in names if isinstance(name, str) and len(name) < 200}
    if wanted and keys.issuperset(map(key, wanted)):
        return 3
    return bool(keys & (INPUTS | CONTEXTS)) + bool(keys & ANSWERS)


def distinct(names: Iterable[str]) -> list[str]:
    """Number the repeats, so that no column hides another: `answer`, `answer (2)`."""
    taken: dict[str, None] = {}
    repeats: dict[str, int] = {}
    for name in names:
        unique = name
        while unique in taken:
            repeats[name] = repeats.get(name, 1) + 1
            unique = f"{name} ({repeats[name]})"
        taken[unique] = None
    return list(taken)
