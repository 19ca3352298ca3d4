"""Gathering passages into blocks of a size for a model, each scored by how much it seems to advise."""

from collections.abc import Iterator, Sequence

from afterwit.bootstrap import statements
from afterwit.bootstrap.findings import Block, area_of
from afterwit.bootstrap.passages import Passage
from afterwit.core.text import estimate_tokens

BLOCK_TOKENS = 700
LEAST_TOKENS = 12


def blocks(title: str, path: str, passages: Sequence[Passage], weight: float) -> Iterator[Block]:
    """A passage too long for a block is left out whole, since half of one may say the opposite."""
    groups: list[list[Passage]] = [[]]
    room = BLOCK_TOKENS
    for passage in passages:
        if (size := estimate_tokens(passage.text)) > BLOCK_TOKENS:
            continue
        if size > room:
            groups.append([])
            room = BLOCK_TOKENS
        groups[-1].append(passage)
        room -= size
    for group in groups:
        prose = [passage.text for passage in group if passage.kind != "code"]
        if estimate_tokens("".join(prose)) >= LEAST_TOKENS:
            forces = [statements.force(sentence) for text in prose for sentence in statements.sentences(text)]
            yield Block(
                title=title,
                parts=tuple((f"{path}:{passage.line}", passage.text) for passage in group),
                domain=area_of(path),
                score=weight + 2 + min(3, sum(forces) / 2),
            )
