"""Failed commands: the error that names each, and the command that put it right."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from afterwit.coding import commands
from afterwit.coding.tasks import Step

SIGNATURE_LENGTH = 160
LEAST_SIGNATURE_LETTERS = 12
MOST_COMMAND_LENGTH = 200
WITHIN = 4
"""A fix comes within so many commands of its failure. Any later, and it is anyone's guess what helped."""

_NARROWING = (
    "--lf",
    "--last-failed",
    "--ignore",
    "--deselect",
    "--exclude",
    "--skip",
    "--collect",
    "--help",
    "--version",
)
_NO_REMEDY = re.compile(
    r"^git (?:add|commit)\b|\s--(?:version|help)\b|\b(?:python3? -c|node -e|(?:pip3?|npm) (?:list|ls|show|freeze))\b"
)
"""What an agent runs to look into a failure."""
_TELLING = (
    re.compile(r"\b(?!Assertion)\w+(?:Error|Exception): .+"),  # a failed assertion is a test at work, and no mistake
    re.compile(r"[\w.+-]+: (?:command )?not found|command not found: \S+"),
    re.compile(r"\b(?:error|fatal|panic)\b(?:\[\w+\]| [A-Z]+\d+)?:.+|(?<=npm error ).+|(?<=ERR! ).+", re.IGNORECASE),
    re.compile(r".*\b(?:cannot|can't|could not|unable|no such|no rule|not found|denied|refused|unknown)\b.*", re.I),
)
_VOLATILE = re.compile(r"(?<![\w.])(?:[A-Z]:\\|/)[^\s'\":]+|\b0x[0-9a-f]+\b|\b[0-9a-f]{7,}\b|\b\d+(?:\.\d+)*\b")
_FAILING = re.compile(
    r"\b[1-9]\d* (?:failed|failing|errors?)\b|^(?:FAILED|FAIL|ERROR)\b|^(?:error|fatal)(?:\[\w+\])?: |: error\b"
    r"|^[\w.]+Error: |: (?:command )?not found$|^make.*: \*\*\* |^npm (?:error|ERR!) ",
    re.MULTILINE,
)


@dataclass(frozen=True, slots=True)
class Fix:
    failed: str
    error: str
    """As `signature` gives it."""
    command: str
    instead: bool
    """Whether `command` took the place of the one that failed, or was run before trying that again."""


def failed(step: Step) -> bool:
    """The output decides where the host gives no exit code, or where a pipe hides it."""
    if step.kind != "shell":
        return step.ok is False
    if commands.only_looks(step.command):
        return False
    hidden = step.ok is None or (step.ok and commands.hides_failure(step.command))
    return bool(_FAILING.search(step.output)) if hidden else not step.ok


def signature(output: str) -> str | None:
    """The line that names an error, with `*` for what differs from one time to the next. None if no line does."""
    lines = [line[:400] for line in output.splitlines()]
    for position, pattern in enumerate(_TELLING):
        # A traceback ends with its cause; a compiler starts with it.
        for line in lines if position else reversed(lines):
            if found := pattern.search(line):
                text = " ".join(_VOLATILE.sub("*", found[0]).split())[:SIGNATURE_LENGTH].strip("* ")
                if sum(map(str.isalpha, text)) >= LEAST_SIGNATURE_LETTERS:
                    return text
    return None


def fixes(steps: Sequence[Step]) -> Iterator[Fix]:
    """Only where no file was edited between failure and success: else the edit may have been the fix."""
    acts = [s for s in steps if s.kind == "edit" or (s.kind == "shell" and not commands.only_looks(s.command))]
    for position, step in enumerate(acts):
        if step.kind == "shell" and failed(step) and (error := signature(step.output)):
            later = [s for s in acts[position + 1 :] if s.agent == step.agent or s.edits]
            fix = _fix(step.command.strip(), error, later[:WITHIN])
            if fix and all(len(text) <= MOST_COMMAND_LENGTH and "\n" not in text for text in (fix.failed, fix.command)):
                yield fix


def _fix(command: str, error: str, later: Sequence[Step]) -> Fix | None:
    remedies: list[str] = []
    for step in later:
        tried = step.command.strip()
        if step.edits:
            return None
        if failed(step):
            remedies = [] if _alike(command, tried) else remedies
        elif not _alike(command, tried):
            remedies += [] if _NO_REMEDY.search(tried) else [tried]
        elif remedies:
            return Fix(command, error, " && ".join(remedies), instead=False)
        else:
            return Fix(command, error, tried, instead=True) if tried != command and _keeps(command, tried) else None
    return None


def _alike(first: str, second: str) -> bool:
    """Whether two commands are after the same thing."""
    one, other = commands.gist(first), commands.gist(second)
    same_work = one == other or (len(one) > 1 and one[1:] == other[1:])
    return same_work or bool(set(commands.checks(first)) & set(commands.checks(second)))


def _keeps(first: str, second: str) -> bool:
    """Running fewer tests, or others, fixes nothing; nor does hiding the failure."""
    if any(word == "||" or word.startswith(_NARROWING) for word in set(second.split()) - set(first.split())):
        return False
    return not commands.checks(first) or commands.gist(first)[1:] == commands.gist(second)[1:]
