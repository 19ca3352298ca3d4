"""What commits teach: fixes and reverts that explain themselves, and files that change together."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import combinations

from afterwit.bootstrap import kinds, statements
from afterwit.bootstrap.blocks import BLOCK_TOKENS
from afterwit.bootstrap.findings import PITFALLS, RULES, Block, Finding, area_of, listed, topic_of
from afterwit.bootstrap.git import Commit
from afterwit.bootstrap.passages import indented
from afterwit.core.text import estimate_tokens

TOGETHER_COMMITS = 4
TOGETHER_SHARE = 0.75
FOCUSED_FILES = 8
REASON_CHARACTERS = 320

_FIX = re.compile(r"(?:[\w/.-]+: )?(?:(?:bug|hot)?fix(?:e[sd])?|prevent|avoid|correct|stop|don't|do not|guard)\b", re.I)
_LABEL = re.compile(r"^(?:bug|hot)?fix(?:\([^)]*\))?!?: *| *\(#\d+\)", re.I)
_REVERT = re.compile(r"revert(?:ed|s)?\b:? *\"?(.+?)\"?(?: \(#\d+\))?", re.I)
_REVERTED = re.compile(r"This reverts commit ([0-9a-f]{7,64})\.?")
_TRIVIAL = re.compile(r"\b(?:typos?|spelling|lint\w*|formatting|whitespace|changelog|readme|bump|merge|wip)\b", re.I)
_TRAILER = re.compile(r"^(?:\w+(?:-\w+)+: .*|(?:close|fixe|resolve|ref|see)s?:? (?:#|http|[A-Z]+-\d)\S*)$", re.I | re.M)
_CAUSE = re.compile(r"\b(?:when|because|caused by|due to|by \w+ing|if|after|before)\b \S+ \S+", re.I)
_BOOKKEEPING = re.compile(r"change(?:s|log)|history|news|version|lock\b|\.sum$", re.I)


def findings(commits: Sequence[Commit], present: Container[str]) -> Iterator[Finding]:
    """`present` are the files that may be named: those that still exist, and are not ignored or secret."""
    for commit in _standing(commits):
        subject, reason, files = _subject(commit), _reason(commit), _main_files(commit, present)
        if _TRIVIAL.search(subject) or not statements.is_clean(subject):
            continue
        place = f" in {listed(files)}" if files else ""
        if (revert := _REVERT.fullmatch(subject)) and reason and not _REVERT.fullmatch(revert[1]):
            content, score = f'"{revert[1]}" was tried{place} and reverted. {reason}', 6.0
        elif _FIX.match(subject) and files and (reason or _CAUSE.search(subject)):
            fixed = _LABEL.sub("", subject).rstrip(".")
            content, score = f"A past fix{place}: {fixed}. {reason}".strip(), 5.0 if reason else 3.5
        else:
            continue
        yield Finding(
            content=content,
            gist=f"{subject} {reason}",
            section=PITFALLS,
            domain=topic_of(subject, area_of(files[0]) if files else "general"),
            evidence=(commit.evidence,),
            score=score,
            files=files,
        )
    yield from _companions(commits, present)


def commit_blocks(commits: Sequence[Commit], present: Container[str]) -> Iterator[Block]:
    for commit in _standing(commits):
        subject, body, files = _subject(commit), _body(commit), _main_files(commit, present)
        if files and body and estimate_tokens(subject + body) <= BLOCK_TOKENS and not _TRIVIAL.search(subject):
            yield Block(
                title=f"{commit.evidence}, which changed {', '.join(files)}",
                parts=((commit.evidence, f"{subject}\n{body}"),),
                domain=area_of(files[0]),
                score=5 if _FIX.match(subject) or _REVERT.fullmatch(subject) else 3,
            )


def _standing(commits: Sequence[Commit]) -> Iterator[Commit]:
    """Newest first, without those that a later one undid."""
    undone: set[str] = set()
    for commit in commits:
        if commit.id[:7] not in undone:
            undone.update(key[:7] for key in _REVERTED.findall(commit.message))
            yield commit


def _subject(commit: Commit) -> str:
    return commit.message.partition("\n")[0].strip()


def _body(commit: Commit) -> str:
    return _TRAILER.sub("", _REVERTED.sub("", commit.message.partition("\n")[2])).strip()


def _reason(commit: Commit) -> str:
    """The opening sentences of the body. A list of squashed commits explains nothing."""
    paragraphs = [passage.text for passage in indented(_body(commit)) if passage.kind == "paragraph"]
    taken = ""
    for sentence in statements.sentences(paragraphs[0]) if paragraphs else ():
        if len(taken + sentence) > REASON_CHARACTERS or sentence.endswith(":") or not statements.is_clean(sentence):
            break
        taken = f"{taken} {sentence}".strip()
    return f"{taken.rstrip('.')}." if len(taken.split()) >= 5 else ""


def _main_files(commit: Commit, present: Container[str]) -> tuple[str, ...]:
    files = [file for file in commit.files if file in present and not _BOOKKEEPING.search(file.rpartition("/")[2])]
    return tuple(sorted([file for file in files if not kinds.is_test(file)] or files)[:3])


def _companions(commits: Sequence[Commit], present: Container[str]) -> Iterator[Finding]:
    """Sweeping commits tie everything to everything, so they do not count. That code has tests is no news."""
    changes: Counter[str] = Counter()
    shared: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for commit in commits:
        if len(commit.files) <= FOCUSED_FILES:
            files = sorted(file for file in commit.files if file in present and not _BOOKKEEPING.search(file))
            changes.update(files)
            for pair in combinations(files, 2):
                shared[pair].append(commit.evidence)
    for pair, evidence in shared.items():
        share = len(evidence) / max(changes[file] for file in pair)
        if len(evidence) >= TOGETHER_COMMITS and share >= TOGETHER_SHARE and not any(map(kinds.is_test, pair)):
            yield Finding(
                content=f"{listed(pair)} usually change together: when you edit one, check the other.",
                section=RULES,
                domain=area_of(pair[0]),
                evidence=(*evidence[:-1][:4], evidence[-1]),
                score=3.5 + share,
                files=pair,
            )
