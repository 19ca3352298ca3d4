"""Marking where two texts differ."""

import re
from difflib import SequenceMatcher
from itertools import takewhile

MOST_COMPARED = 600
"""Words between the first difference and the last. Matching takes the square of this, so more are matched by lines."""
Pieces = list[tuple[str, bool]]


def compared(old: str, new: str) -> tuple[Pieces, Pieces]:
    """Each text in pieces, with whether the other lacks the piece."""
    texts = [re.findall(r"\s+|\S+ ?", text) for text in (old, new)]
    ours, theirs = map(_bare, texts)
    start = _shared(ours, theirs)
    end = _shared(ours[start:][::-1], theirs[start:][::-1])
    middles = [words[start : len(words) - end] for words in texts]
    if by_lines := max(map(len, middles)) > MOST_COMPARED:
        middles = ["".join(words).splitlines(keepends=True) for words in middles]
    edits = SequenceMatcher(None, _bare(middles[0]), _bare(middles[1]), autojunk=by_lines).get_opcodes()
    before, after = (_pieces(words[:start], False) for words in texts)
    for kind, old_from, old_to, new_from, new_to in edits:
        before += _pieces(middles[0][old_from:old_to], kind != "equal")
        after += _pieces(middles[1][new_from:new_to], kind != "equal")
    old_end, new_end = (_pieces(words[len(words) - end :], False) for words in texts)
    return before + old_end, after + new_end


def _bare(words: list[str]) -> list[str]:
    """A word is the same whether or not a space follows it."""
    return [word.removesuffix(" ") for word in words]


def _shared(ours: list[str], theirs: list[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, ours, theirs)))


def _pieces(words: list[str], changed: bool) -> Pieces:
    """The space after the last word is not marked."""
    text = "".join(words)
    body = text.rstrip(" ") or text
    return [piece for piece in ((body, changed), (text[len(body) :], False)) if piece[0]]
