"""Rules and commands that a project's documents state."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import PurePosixPath

from afterwit.bootstrap import shell, statements
from afterwit.bootstrap.blocks import blocks
from afterwit.bootstrap.findings import RULES, SNIPPETS, Block, Finding, area_of, topic_of
from afterwit.bootstrap.kinds import Kind
from afterwit.bootstrap.passages import Passage

WEIGHT = {Kind.INSTRUCTIONS: 7.0, Kind.GUIDE: 3.0, Kind.DOC: 1.0}
LEAST_STRENGTH = {Kind.INSTRUCTIONS: 1.0, Kind.GUIDE: 1.5, Kind.DOC: 2.5}
SNIPPET_LINES = 8

_OFF_TOPIC = re.compile(
    r"\b(?:licen[cs]e|copyright|conduct|change ?log$|release notes|what's new|sponsors?|credits|acknowledg\w+|thanks"
    r"|authors|contributors|donat\w+|community|testimonials?|features|table of contents|citation|roadmap)\b"
    r"|^\[?v?\d+\.\d+\.\d+|^version \d|^why \w+\?",
    re.I,
)
_FOR_DEVELOPERS = re.compile(
    r"\b(?:contribut\w+|develop(?:ing|ment|ers?)$|conventions?|guidelines?|style|rules|gotchas|pitfalls|caveats)\b",
    re.I,
)
_SAYS_NOTHING = re.compile(
    r"(?:(?:important|general|key|hard|project|other|basic|critical) )?(?:notes?|rules?|conventions?|guidelines?"
    r"|overview|introduction|usage|examples?|instructions|tips|important|general|commands|\S+\.md|readme|)",
    re.I,
)
_FORBIDS = re.compile(
    r"\b(?:don'?ts?|do not|never|avoid|forbidden|prohibited|anti-?patterns?|bad|wrong|not to)\b", re.I
)


@dataclass(frozen=True)
class Document:
    path: str
    kind: Kind
    passages: Sequence[Passage]

    def findings(self) -> Iterator[Finding]:
        passages = self._on_topic()
        for at, passage in enumerate(passages):
            if passage.kind == "code":
                before = passages[at - 1] if at and passages[at - 1].headings == passage.headings else None
                yield from self._code(passage, before if before and before.kind not in ("code", "row") else None)
            elif passage.kind == "row":
                yield from self._described(passage, " - ".join(map(str.strip, passage.text.strip("| ").split("|"))))
            else:
                yield from self._prose(passage)

    def blocks(self) -> Iterator[Block]:
        for headings, group in groupby(self._on_topic(), lambda passage: passage.headings):
            passages = list(group)
            title = " > ".join([self.path, *headings])
            yield from blocks(title, self.path, passages, WEIGHT[self._kind(passages[0])])

    @cached_property
    def _has_one_title(self) -> bool:
        return len({passage.headings[0] for passage in self.passages if passage.headings}) == 1

    def _subheadings(self, passage: Passage) -> tuple[str, ...]:
        return passage.headings[self._has_one_title :]

    def _on_topic(self) -> list[Passage]:
        return [passage for passage in self.passages if not any(map(_OFF_TOPIC.search, passage.headings))]

    def _kind(self, passage: Passage) -> Kind:
        """The part of a README that speaks to contributors counts as their guide."""
        return min(self.kind, Kind.GUIDE) if any(map(_FOR_DEVELOPERS.search, passage.headings[1:])) else self.kind

    def _prose(self, passage: Passage) -> Iterator[Finding]:
        kind = self._kind(passage)
        if described := list(self._described(passage, passage.text)):
            yield from described
        elif kind != Kind.DOC and (rule := self._whole_rule(passage, kind)):
            yield rule
        elif not _FORBIDS.search(passage.lead):
            for found in statements.statements(passage.text, warning=passage.warning):
                if found.strength >= LEAST_STRENGTH[kind] and not found.text[0].islower():
                    yield self._finding(passage, found.text, found.section, found.strength)

    def _whole_rule(self, passage: Passage, kind: Kind) -> Finding | None:
        """Where contributors are addressed, a list item is one rule, and needs neither a "must" nor a full stop."""
        text, warning = statements.unflagged(passage.text)
        if (passage.kind == "paragraph" and kind != Kind.INSTRUCTIONS) or text.endswith((":", ",", " and", " or")):
            return None
        lead = statements.trimmed(statements.sentences(passage.lead)[-1]).rstrip(":") if passage.lead else ""
        lead = re.sub(r"(?i),? (?:do |any of )?(?:the following|these|as follows)(?: \w+)?$", "", lead)
        governed = statements.force(lead) or self._forbidden(passage)
        strength = max(map(statements.force, statements.sentences(text)), default=0)
        ordered = statements.is_imperative(text) and (passage.kind != "step" or kind == Kind.INSTRUCTIONS)
        noted = kind == Kind.INSTRUCTIONS and passage.kind == "item" and len(text.split()) >= 4 and text[0] != "`"
        if not (strength or ordered or warning or noted or (governed and passage.kind != "paragraph")):
            return None
        if lead and not _SAYS_NOTHING.fullmatch(lead):
            text = f"{lead}: {text}"
        first = statements.sentences(text)[0]
        alone = statements.stands_alone(first) or (kind == Kind.INSTRUCTIONS and statements.force(first) == 3)
        if not (alone and statements.is_clean(text) and 8 <= len(text) <= statements.MOST_CHARACTERS):
            return None
        text = text if re.search(r"[.!\u3002\uff01]$", text) else f"{text.rstrip(';')}."
        return self._finding(passage, text, statements.section_of(text, warning=warning), max(strength, 1 + ordered))

    def _described(self, passage: Passage, text: str) -> Iterator[Finding]:
        """A list item or a table row that pairs a command with what it does."""
        if passage.kind == "paragraph" or self._forbidden(passage) or not (pair := shell.described(text)):
            return
        yield from self._command(passage, *pair)

    def _code(self, code: Passage, before: Passage | None) -> Iterator[Finding]:
        if self._forbidden(code):
            return
        lead = statements.trimmed(statements.sentences(before.text)[-1]) if before else ""
        introduces = lead.endswith(":")
        lead = re.sub(r"(?i),?(?: (?:with|using|by running))? (?:the following|this|these) commands?", "", lead)
        lead = re.sub(r"(?i),? (?:like (?:this|so)|as follows)(?=:$)", "", lead).rstrip(":. ")
        usable = introduces and statements.stands_alone(lead) and statements.is_clean(lead) and len(lead) <= 240
        commands = shell.commands(code.text, code.language)
        if commands and all(about for _, about in commands) and not _FORBIDS.search(lead):
            for command, about in commands:
                yield from self._command(code, command, about)
        elif 0 < len(commands) <= 4 and (usable or not _FORBIDS.search(lead)):
            heading = code.headings[-1] if code.headings and not introduces else ""
            if about := lead if usable else heading:
                yield from self._command(code, "`, then `".join(command for command, _ in commands), about)
        elif usable and before and code.text.count("\n") < SNIPPET_LINES and statements.force(lead) >= 2:
            yield self._finding(before, f"{lead}:\n```{code.language}\n{code.text}\n```", SNIPPETS, 2.5)

    def _command(self, passage: Passage, command: str, about: str) -> Iterator[Finding]:
        """Manuals are full of commands for a project's users. Only those for working on it are wanted."""
        front_page = PurePosixPath(self.path).stem.lower() == "readme"
        wanted = self._kind(passage) != Kind.DOC or (front_page and shell.is_chore(command))
        if wanted and statements.is_clean(about):
            text = f"{about[:1].upper()}{about[1:].rstrip(':. ')}: `{command}`"
            yield self._finding(passage, text, SNIPPETS, 3.5, gist="" if _FORBIDS.search(about) else command)

    def _forbidden(self, passage: Passage) -> bool:
        return _FORBIDS.search(" ".join([passage.lead, *passage.headings])) is not None

    def _finding(self, passage: Passage, text: str, section: str, strength: float, gist: str = "") -> Finding:
        kind = self._kind(passage)
        # A guide's own title says nothing new. A manual page's says what all of it is about.
        headings = passage.headings if self.kind == Kind.DOC or self._forbidden(passage) else self._subheadings(passage)
        titles = [title.rstrip(":.") for title in headings if not _SAYS_NOTHING.fullmatch(title)]
        forbidding = list(filter(_FORBIDS.search, titles))
        chosen = [*(forbidding or titles[:1]), *titles[-1:]]
        context = " > ".join(title for title in dict.fromkeys(chosen) if not text.startswith(f"{title}:"))
        folder = PurePosixPath(self.path).parent
        if self.kind == Kind.INSTRUCTIONS and folder.parts and not folder.parts[0].startswith("."):
            context = ", ".join(filter(None, [f"In `{folder}/`", context]))
        return Finding(
            content=f"{context}: {text}" if context else text,
            gist=gist or text,
            section=RULES if section != SNIPPETS and self._forbidden(passage) else section,
            domain=topic_of(f"{context} {text}", area_of(self.path)),
            evidence=(f"{self.path}:{passage.line}",),
            score=WEIGHT[kind] + strength,
        )
