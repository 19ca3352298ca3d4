"""Settling what a repository says now against what the playbook already holds. The user's word always wins."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from afterwit.bootstrap import distilling
from afterwit.bootstrap.findings import Block, Finding, source_of
from afterwit.bootstrap.statements import sentences
from afterwit.bootstrap.survey import Survey
from afterwit.core import ids
from afterwit.core.lessons import Change, Lesson, rule_key
from afterwit.core.text import fold

SOURCE = "bootstrap"
UNSAID = "Its source no longer says so."
REPLACED = "Replaced by a bootstrap that did not merge."


@dataclass
class Merge:
    chosen: set[str]
    """The ids of the findings within the budget, whatever became of them."""
    over_budget: set[str]
    changes: list[Change] = field(default_factory=list)
    unchanged: int = 0
    left_alone: int = 0


@dataclass(frozen=True)
class Merger:
    survey: Survey
    origin: str
    """Which repository this is, since a project may be given several."""
    current: Mapping[str, Lesson]

    def id_of(self, finding: Finding) -> str:
        return ids.lesson_id(SOURCE, self.origin, rule_key(finding.gist or finding.content))

    def findings(self, distilled: Sequence[Finding]) -> dict[str, Finding]:
        """All that the repository says, best first. A passage gives one lesson, in its author's words if it can."""
        found = {self.id_of(finding): finding for finding in self.survey.findings}
        said: defaultdict[str, list[str]] = defaultdict(list)
        for finding in found.values():
            for evidence in finding.evidence:
                said[source_of(evidence)].append(fold(finding.gist or finding.content))
        standing = self._still_quoted()
        for finding in [*standing, *distilled]:
            quote, others = fold(finding.quote), said[source_of(finding.evidence[0])]
            parts = [fold(sentence) for sentence in sentences(finding.quote)]
            repeats = any(other in quote or any(part in other for part in parts) for other in others)
            if not repeats or finding in standing:
                found.setdefault(self.id_of(finding), finding)
                others.append(quote)
        return dict(sorted(found.items(), key=lambda item: (-item[1].score, item[0])))

    def merge(
        self,
        found: Mapping[str, Finding],
        most: int,
        *,
        holders: Mapping[str, Collection[str]],
        erased: Collection[str],
        exclusive: bool,
    ) -> Merge:
        """`holders` has, by key, the lessons that ever had that text. `exclusive` retires what was not chosen."""
        merge = Merge(set(list(found)[:most]), set(list(found)[most:]))
        kept = set(merge.chosen)
        for key, finding in found.items():
            old, new = self.current.get(key), self._lesson(key, finding)
            if key not in merge.chosen and (exclusive or old is None or old.status == "retired"):
                continue
            others = [self.current[other] for other in holders.get(new.key, ()) if other in self.current]
            twins = [other for other in others if other.id != key and other.reason != UNSAID]
            kept.update(twin.id for twin in twins)
            if (not self._is_ours(old)) if old else (twins or key in erased):
                same = [each for each in (old, *twins) if each and each.key == new.key and each.status != "retired"]
                merge.unchanged += bool(same)
                merge.left_alone += not same
            elif old and old.says() == new.says():
                merge.unchanged += 1
            else:
                merge.changes.append(
                    Change((replace(new, created_at=old.created_at),), (old,)) if old else Change((new,))
                )
        # Retirements go first, so that a new lesson is not taken for a repeat of one that is leaving.
        merge.changes[:0] = self._retirements(found, kept if exclusive else None)
        return merge

    def _retirements(self, found: Mapping[str, Finding], only: set[str] | None) -> list[Change]:
        changes = []
        for old in self.current.values():
            if old.status == "retired" or old.pinned:
                continue
            ours, details = self._is_ours(old), old.details
            if ours and old.id not in found and self.survey.refutes(details["evidence"], details.get("files", ())):
                changes.append(Change.revise(old, source=SOURCE, reason=UNSAID, status="retired"))
            elif only is not None and old.id not in only:
                source = SOURCE if old.source == SOURCE else "user"
                changes.append(Change.revise(old, source=source, reason=REPLACED, status="retired"))
        return changes

    def _is_ours(self, lesson: Lesson) -> bool:
        """Written by a bootstrap of this repository, and touched by nobody since."""
        untouched = lesson.status == "live" or lesson.reason in (UNSAID, REPLACED)
        return self._is_from_here(lesson) and lesson.source == SOURCE and untouched and not lesson.pinned

    def _is_from_here(self, lesson: Lesson) -> bool:
        return lesson.details.get("repository") == self.origin and bool(lesson.details.get("evidence"))

    def _still_quoted(self) -> list[Finding]:
        """A model's earlier lessons whose quote is still in its source. No model is needed to tell."""
        by_source: defaultdict[str, list[Block]] = defaultdict(list)
        for block in self.survey.blocks:
            by_source[source_of(block.parts[0][0])].append(block)
        standing = []
        for old in filter(self._is_from_here, self.current.values()):
            if quote := old.details.get("quote"):
                blocks = by_source[source_of(old.details["evidence"][0])]
                places = (distilling.resting_on(block, quote, old.content, old.section) for block in blocks)
                standing += list(filter(None, places))[:1]
        return standing

    def _lesson(self, key: str, finding: Finding) -> Lesson:
        details = {"evidence": list(finding.evidence), "quote": finding.quote, "files": list(finding.files)}
        return Lesson(
            id=key,
            content=finding.content,
            section=finding.section,
            domain=finding.domain,
            source=SOURCE,
            details={name: value for name, value in details.items() if value} | {"repository": self.origin},
        )
