"""Joining two rewrites of one prompt, sentence by sentence, without a model."""

import re
from difflib import SequenceMatcher

_SENTENCE = re.compile(r"\s*\S.*?(?:[.!?](?=\s)|(?=\n)|\Z)")


def merge(parent: str, first: str, second: str) -> str:
    """`first`, with the sentences that `second` adds to the parent, and those it rewords that `first` left alone."""
    base, ours, theirs = (_SENTENCE.findall(text) for text in (parent, first, second))
    held = {sentence.strip() for sentence in ours}
    places = {
        block.a + step: block.b + step
        for block in _match(base, ours).get_matching_blocks()
        for step in range(block.size)
    }
    for kind, start, end, new_start, new_end in reversed(_match(base, theirs).get_opcodes()):
        new = [sentence for sentence in theirs[new_start:new_end] if sentence.strip() not in held]
        if kind == "insert":
            at = next((places[old] for old in range(start, len(base)) if old in places), len(ours))
            ours[at:at] = new
        elif kind == "replace" and all(
            places.get(old) == places.get(start, -1e9) + old - start for old in range(start, end)
        ):
            ours[places[start] : places[end - 1] + 1] = new
    return "".join(piece if piece[0].isspace() else f" {piece}" for piece in ours).strip()


def _match(old: list[str], new: list[str]) -> SequenceMatcher[str]:
    return SequenceMatcher(None, [piece.strip() for piece in old], [piece.strip() for piece in new], autojunk=False)
