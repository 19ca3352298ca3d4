"""Having a model read blocks. It proposes lessons; code keeps those that rest on words it was shown."""

import re
from collections.abc import Iterable, Sequence
from importlib.resources import files

from pydantic import BaseModel, Field

from afterwit.bootstrap.findings import SECTIONS, Block, Finding, topic_of
from afterwit.bootstrap.statements import section_of, sentences
from afterwit.core.text import digest, estimate_tokens, fold
from afterwit.core.words import terms
from afterwit.models import Client, Message, Request

ROLE = "reflector"
BATCH_TOKENS = 3_000
BATCH_BLOCKS = 8
REPLY_TOKENS = 2_000
LESSONS_PER_BLOCK = 2
LEAST_QUOTE = 12
SHARED_WORDS = 0.3
"""The share of a lesson's longer words that must stand in its block."""


class Proposal(BaseModel):
    """Loose on purpose: one wrong lesson must cost that lesson, and not the whole reply."""

    excerpt: str = ""
    quote: str = ""
    text: str = ""
    section: str = Field(default="", json_schema_extra={"enum": list(SECTIONS)})


class Proposals(BaseModel):
    lessons: list[Proposal]


def key_of(block: Block) -> str:
    """The same as long as the block says the same, on whatever line."""
    return digest(block.title, block.text)


def best(blocks: Iterable[Block], tokens: int) -> list[Block]:
    chosen = []
    for block in sorted(blocks, key=lambda block: -block.score):
        if (tokens := tokens - _size(block)) < 0:
            break
        chosen.append(block)
    return chosen


def batches(blocks: Iterable[Block]) -> list[list[Block]]:
    made: list[list[Block]] = []
    for block in blocks:
        if not made or len(made[-1]) == BATCH_BLOCKS or sum(map(_size, [*made[-1], block])) > BATCH_TOKENS:
            made.append([])
        made[-1].append(block)
    return made


def request(batch: Sequence[Block]) -> Request:
    system = files(__package__).joinpath("prompt.txt").read_text(encoding="utf-8").strip()
    excerpts = "\n\n".join(f"[e{number}] {block.title}\n{block.text}" for number, block in enumerate(batch, 1))
    return Request(system, (Message("user", excerpts),), role=ROLE, max_tokens=REPLY_TOKENS)


async def distil(client: Client, batch: Sequence[Block]) -> tuple[dict[str, list[Finding]], int]:
    """The findings of each block, by its key, and how many proposals were refused."""
    proposals = (await client.structured(request(batch), Proposals)).lessons
    shown = {f"e{number}": block for number, block in enumerate(batch, 1)}
    found: dict[str, list[Finding]] = {key_of(block): [] for block in batch}
    for proposal in proposals:
        block = shown.get(proposal.excerpt.strip("[] "))
        if block and len(found[key_of(block)]) < LESSONS_PER_BLOCK and _keeps_to(proposal.text, block):
            section = proposal.section if proposal.section in SECTIONS else section_of(proposal.text)
            if finding := resting_on(block, _whole(proposal.quote, block), proposal.text.strip(), section):
                found[key_of(block)].append(finding)
    return found, len(proposals) - sum(map(len, found.values()))


def resting_on(block: Block, quote: str, text: str, section: str) -> Finding | None:
    """The lesson, with the place of its quote as its evidence; None if the block has no such words."""
    wanted = fold(quote)
    evidence = next((evidence for evidence, part in block.parts if wanted in fold(part)), None)
    if evidence is None or not wanted or "[secret]" in wanted:
        return None
    return Finding(
        content=text,
        gist=f"quote {wanted}",
        quote=" ".join(quote.split()),
        section=section,
        domain=topic_of(text, block.domain),
        evidence=(evidence,),
        score=block.score,
    )


def _whole(quote: str, block: Block) -> str:
    """The sentences that a quote was cut from, so that two cuts of one sentence are known to be the same."""
    wanted = fold(quote)
    for _, part in block.parts:
        if len(wanted) >= LEAST_QUOTE and wanted in fold(part):
            run = sentences(part)
            while wanted in fold(" ".join(run[1:])):
                del run[0]
            while wanted in fold(" ".join(run[:-1])):
                del run[-1]
            return " ".join(run) if fold(" ".join(run)) in fold(part) else quote
    return ""


def _keeps_to(text: str, block: Block) -> bool:
    """Every piece of code and every address in a lesson is the block's, and so are some of its words."""
    source = " ".join(f"{block.title} {block.text}".split())
    exact = re.findall(r"`+(?:\w*\n)?([^`]+)`+|(https?://[^\s`]*[\w/])", text)
    if any(" ".join((code or address).split()).removesuffix("()") not in source for code, address in exact):
        return False
    stems, known = ({word[:5] for word in terms(each) if len(word.encode()) > 3} for each in (text, source))
    return len(stems) >= 2 and len(stems & known) >= SHARED_WORDS * len(stems)


def _size(block: Block) -> int:
    return estimate_tokens(f"{block.title}\n{block.text}")
