"""How two texts differ."""

import re
from difflib import SequenceMatcher, unified_diff

BY_CHARACTER_UP_TO = 1_000


def diff(old: str, new: str, old_name: str, new_name: str) -> str:
    return "\n".join(unified_diff(old.split("\n"), new.split("\n"), old_name, new_name, lineterm=""))


def similarity(old: str, new: str) -> float:
    """The share of characters that both have in the same order. Long texts are matched by whole words, for speed.

    difflib's junk heuristic is off: it takes common letters for noise, and makes long texts look unlike.
    """
    short = max(len(old), len(new)) <= BY_CHARACTER_UP_TO
    ours, theirs = (list(text) if short else re.findall(r"\S{1,20}\s*|\s+", text) for text in (old, new))
    blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
    shared = sum(len(piece) for block in blocks for piece in ours[block.a : block.a + block.size])
    return 2 * shared / (len(old) + len(new)) if old or new else 1.0
