"""What reading a repository gives: findings, which can be lessons as they are, and blocks for a model to read."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from afterwit.core.lessons import DEFAULT_SECTION

RULES = DEFAULT_SECTION
SNIPPETS = "useful_code_snippets"
PITFALLS = "troubleshooting_and_pitfalls"
APIS = "apis_to_use"
SECTIONS = (RULES, SNIPPETS, PITFALLS, APIS)
MOST_CHARACTERS = 600

_TOPICS = {
    "security": r"secur\w+|secrets?|passwords?|credentials?|xss|csrf|injection|attack\w*|untrusted|vulnerab\w+",
    "testing": r"tests?|testing|pytest|unittest|jest|vitest|coverage|fixtures?",
    "typing": r"mypy|pyright|tsc|typing|type[- ]?check\w*|type (?:hints|annotations)",
    "style": r"lint\w*|ruff|flake8|eslint|prettier|isort|pre-commit|formatter|clippy|gofmt",
    "database": r"migrations?|sql|databases?",
    "release": r"(?:a|the|each|before) releas(?:e|ing)|releases|changelog|pypi",
    "deployment": r"deploy\w*|production",
    "git": r"git|commit messages?|pull requests?|rebase|force[- ]push",
    "docs": r"docs|sphinx\S*|mkdocs|docstrings?",
    "setup": r"install\w*|virtualenv|venv",
}
_TOPIC = re.compile("|".join(rf"\b(?P<{name}>{words})\b" for name, words in _TOPICS.items()), re.I)
_VAGUE = frozenset("src lib docs doc pkg internal init index main readme agents claude mod".split())


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    content: str
    section: str
    domain: str
    evidence: tuple[str, ...]
    """Each is `path:line` or `commit 1a2b3c4`."""
    score: float
    """Which findings go first when there are too many. Only the order means anything."""
    gist: str = ""
    """What identifies it, if not all of `content`: a rule is the same rule under another heading."""
    quote: str = ""
    """For a model's lesson, the words of the source that it rests on."""
    files: tuple[str, ...] = ()
    """For a lesson from history, the files that it speaks of."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Block:
    """A stretch of one source, in parts that each have their own evidence."""

    title: str
    parts: tuple[tuple[str, str], ...]
    """Pairs of evidence and text."""
    domain: str
    score: float

    @property
    def text(self) -> str:
        return "\n\n".join(text for _, text in self.parts)


def source_of(evidence: str) -> str:
    """The file, or the commit."""
    return re.sub(r":\d+$", "", evidence)


def topic_of(text: str, otherwise: str) -> str:
    named = {match.lastgroup for match in _TOPIC.finditer(text)}
    return next((name for name in _TOPICS if name in named), otherwise)


def area_of(path: str) -> str:
    """A file's part of the project: its folder in a package, or else its own name."""
    file = PurePosixPath(path)
    folders = [part for part in file.parent.parts if part not in _VAGUE and not part.startswith(".")]
    names = [*folders[1:2], file.stem, *folders]
    slugs = (re.sub(r"[\W_]+", "-", name.lower()).strip("-")[:60] for name in names)
    return next((slug for slug in slugs if slug and slug not in _VAGUE), "general")


def listed(names: list[str] | tuple[str, ...]) -> str:
    quoted = [f"`{name}`" for name in names]
    return " and ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))
