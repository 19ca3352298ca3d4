"""A survey of texts that a client sent. It touches no file: the repository is on another machine."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from afterwit.bootstrap import passages
from afterwit.bootstrap.blocks import BLOCK_TOKENS
from afterwit.bootstrap.documents import Document
from afterwit.bootstrap.findings import Block, topic_of
from afterwit.bootstrap.kinds import Kind
from afterwit.bootstrap.survey import Survey, ranked
from afterwit.core.text import digest, estimate_tokens
from afterwit.redaction import Redactor

DOMAIN = "general"


class Posted(Survey):
    """Each text is read as Markdown for the rules that it states, and as it is by a model."""

    def __init__(self, texts: Sequence[str], redact: Redactor) -> None:
        self._redact = redact
        self.findings, self.blocks, self.cuts, self.notes = [], [], [], []
        for text in map(redact, texts):
            name = f"sent-{digest(text)[:8]}"  # so that its place in the list does not matter
            stated = Document(name, Kind.GUIDE, passages.markdown(text)).findings()
            self.findings += (replace(found, domain=topic_of(found.content, DOMAIN)) for found in stated)
            self.blocks += _stretches(name, text)
        self.findings = ranked(filter(self.is_fit, self.findings))

    def refutes(self, evidence: Sequence[str], files: Sequence[str]) -> bool:
        """What was not sent this time may still be in the repository."""
        return False


def _stretches(name: str, text: str) -> Iterator[Block]:
    """Whole lines. The start of every text ranks before the rest of any."""
    groups: list[tuple[int, list[str]]] = []
    room = 0
    for number, line in enumerate(text.splitlines(), 1):
        if (size := estimate_tokens(line) + 1) <= BLOCK_TOKENS:
            if size > room:
                groups.append((number, []))
                room = BLOCK_TOKENS
            groups[-1][1].append(line)
            room -= size
    for place, (number, lines) in enumerate(groups):
        if body := "\n".join(lines).strip():
            yield Block(title=name, parts=((f"{name}:{number}", body),), domain=DOMAIN, score=3 / (place + 1))
