"""One reading of a repository, within a budget."""

import time
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from afterwit.bootstrap import commands, comments, conventions, git, history, kinds, passages, tree
from afterwit.bootstrap.configs import MALFORMED, Config
from afterwit.bootstrap.documents import Document
from afterwit.bootstrap.findings import MOST_CHARACTERS, Block, Finding, source_of
from afterwit.bootstrap.kinds import Kind
from afterwit.bootstrap.plan import Cut, Plan
from afterwit.core.errors import InputError, RunError
from afterwit.core.lessons import rule_key
from afterwit.learning.scoring import Progress
from afterwit.redaction import Redactor

FILE_BYTES = 500_000
MOST_EVIDENCE = 5
CROWDING = 0.1
"""What a finding loses for each better one from its file, so that no one file fills the playbook."""


class Survey:
    """`findings` come best first, and hold no secret. `blocks` are redacted."""

    def __init__(self, root: Path, plan: Plan, redact: Redactor, progress: Progress) -> None:
        self.tree = tree.walk(root)
        self.findings: list[Finding] = []
        self.blocks: list[Block] = []
        self.cuts: list[Cut] = []
        self.notes: list[str] = []
        self.files = self.bytes = self.commits = 0
        self._plan, self._redact = plan, redact
        self._read: set[str] = set()
        self._names: defaultdict[str, set[str]] = defaultdict(set)
        for path in self.tree.sizes:
            folder, _, name = path.rpartition("/")
            self._names[folder].add(name)
        self._read_files(progress)
        if plan.reads("history"):
            self._read_history()
        self.findings = ranked(filter(self.is_fit, self.findings))
        self.blocks = [replace(block, title=redact(block.title)) for block in self.blocks]

    def is_fit(self, finding: Finding) -> bool:
        """A lesson with a hole where a secret was is no use, and tells where to look for it."""
        text = " ".join([finding.content, finding.quote, finding.domain, *finding.evidence])
        return len(finding.content) <= MOST_CHARACTERS and "[secret]" not in text and self._redact(text) == text

    def refutes(self, evidence: Sequence[str], files: Sequence[str]) -> bool:
        """For a lesson that was not found again: whether this reading would have found it, were it still there."""
        if files and all(map(self.tree.lacks, files)):
            return True
        return bool(evidence) and all(self._settled(source_of(item)) for item in evidence)

    def _settled(self, source: str) -> bool:
        if source in self._read:
            return True
        if source.startswith("commit "):
            return self.commits > 0 and git.abandoned(self.tree.root, source)
        return self.tree.lacks(source)

    def _read_files(self, progress: Progress) -> None:
        budget, sizes = self._plan.budget, self.tree.sizes
        known = ((kinds.kind_of(path), path.count("/"), path) for path in sizes)
        wanted = sorted((kind, depth, path) for kind, depth, path in known if kind and self._plan.reads(kind.group))
        left_out: Counter[tuple[str, int]] = Counter()
        for done, (kind, _, path) in enumerate(wanted):
            progress("Reading files", done, len(wanted))
            if sizes[path] > FILE_BYTES:
                left_out["file_bytes", FILE_BYTES] += 1
            elif self.files == budget.max_files:
                left_out["max_files", self.files] += 1
            elif self.bytes + sizes[path] > budget.max_bytes:
                left_out["max_bytes", budget.max_bytes] += 1
            else:
                self.files, self.bytes = self.files + 1, self.bytes + sizes[path]
                if reason := self._read_file(path, kind):
                    self.tree.skipped[reason] += 1
        self.cuts += [Cut(name, limit, f"{count:,} of the files") for (name, limit), count in left_out.items()]

    def _read_file(self, path: str, kind: Kind) -> str | None:
        """Why it was of no use, if it was not."""
        try:
            text = (self.tree.root / path).read_text(encoding="utf-8-sig")
        except OSError:
            return "unreadable"
        except UnicodeDecodeError:
            return "not UTF-8"
        if "\0" in text:
            return "binary"
        text = unicodedata.normalize("NFC", text).replace("\u00a0", " ")
        if kind == Kind.CONFIG:
            config = Config(path, text, frozenset(self._names[path.rpartition("/")[0]]))
            try:
                self.findings += [*commands.findings(config), *conventions.findings(config)]
            except MALFORMED:
                return "malformed"
        elif kind == Kind.SOURCE:
            if comments.is_generated(text):
                return "generated"
            remarks = [replace(r, passages=self._redacted(r.passages)) for r in comments.remarks(path, text)]
            self.findings += comments.findings(path, remarks)
            self.blocks += comments.remark_blocks(path, remarks)
        else:
            parse = passages.indented if PurePosixPath(path).suffix in (".rst", ".txt") else passages.markdown
            document = Document(path, kind, self._redacted(parse(text)))
            self.findings += document.findings()
            self.blocks += document.blocks()
        self._read.add(path)
        return None

    def _redacted(self, found: list[passages.Passage]) -> list[passages.Passage]:
        """Before a paragraph is cut into sentences, which could part a secret from the word that betrays it."""
        return [replace(passage, text=self._redact(passage.text)) for passage in found]

    def _read_history(self) -> None:
        budget = self._plan.budget
        try:
            if not self.tree.in_git:
                raise InputError(f"{self.tree.root} is not a git repository.")
            newest = git.log(self.tree.root, budget.commit_limit + 1)
        except (InputError, RunError) as error:
            if self._plan.mode == "git-history":
                raise
            self.notes.append(f"No history was read: {error}")
            return
        recent = [commit for commit in newest if commit.time >= time.time() - budget.days_back * 86_400]
        if len(recent) > budget.commit_limit:
            self.cuts.append(Cut("commit_limit", budget.commit_limit, "older commits"))
        elif len(recent) < len(newest):
            self.cuts.append(Cut("days_back", budget.days_back, "older commits"))
        elif not newest:
            self.notes.append("No history was read: there are no commits yet.")
        commits = [replace(commit, message=self._redact(commit.message)) for commit in recent[: budget.commit_limit]]
        self.commits = len(commits)
        self._read.update(commit.evidence for commit in commits)
        self.findings += history.findings(commits, self.tree.sizes)
        self.blocks += history.commit_blocks(commits, self.tree.sizes)


def ranked(findings: Iterable[Finding]) -> list[Finding]:
    """What several sources say is one finding, in the words of the best, with the evidence of all."""
    distinct: dict[str, Finding] = {}
    taken: Counter[str] = Counter()
    for finding in sorted(findings, key=lambda finding: -finding.score):
        key = rule_key(finding.gist or finding.content)
        if first := distinct.get(key):
            evidence = tuple(dict.fromkeys(first.evidence + finding.evidence))[:MOST_EVIDENCE]
            distinct[key] = replace(first, evidence=evidence)
        else:
            source = source_of(finding.evidence[0])
            distinct[key] = replace(finding, score=finding.score - min(1.5, CROWDING * taken[source]))
            taken[source] += 1
    return sorted(distinct.values(), key=lambda finding: -finding.score)
