"""Recognising shell commands in text. None is ever run."""

import re

MOST_CHARACTERS = 160

_SHELLS = ("sh", "bash", "shell", "zsh")
_MAYBE_SHELLS = ("", "text", "console", "shell-session", "none")
_PROGRAM = re.compile(
    r"(?:[A-Z_]+=\S* )*(?:\.?/?(?:scripts?|bin|tools)/\S+|\./\S+|(?:\S*/)?(?:make|just|tox|nox|pytest"
    r"|python3?|pip3?|uvx?"
    r"|poetry|pdm|hatch|ruff|black|mypy|pyright|flake8|pre-commit|coverage|npm|npx|pnpm|yarn|bun|node|cargo|go|git"
    r"|docker|mvn|gradle|bundle|rake|dotnet|cmake|mkdocs|sphinx-build|alembic|cd|source))(?: |$)"
)
_CHORE = re.compile(
    r"\b(?:make|just|tox|nox|pytest|unittest|ruff|black|mypy|pyright|flake8|eslint|prettier|tsc|pre-commit|clippy"
    r"|tests?|lint|check|typecheck|fmt|vet|build|dev|mkdocs|uv sync|npm ci)\b|install (?:-e|--editable)"
)
_COMMAND_FIRST = re.compile(r"`([^`]+)`\s*(?:[-:\u2013\u2014#]|to )\s*([^`]{4,160})")
_COMMAND_LAST = re.compile(r"([^`]{3,120}?)\s*[-:\u2013\u2014]\s*`([^`]+)`\.?")


def is_chore(command: str) -> bool:
    """Whether it builds, tests or checks a project."""
    return _PROGRAM.match(command) is not None and _CHORE.search(command) is not None


def commands(code: str, language: str = "sh") -> list[tuple[str, str]]:
    """The commands in a block of code, each with its comment if it has one. Output lines are left out."""
    if language not in _SHELLS + _MAYBE_SHELLS:
        return []
    lines = [" ".join(line.split()) for line in code.replace("\\\n", " ").split("\n")]
    prompted = any(line.startswith("$ ") for line in lines)
    found, comment = [], ""
    for line in lines:
        if line.startswith("#"):
            comment = line.lstrip("#! ")
        elif line and (line.startswith("$ ") or not prompted):
            command, _, remark = line.removeprefix("$ ").partition(" # ")
            known = prompted or language in _SHELLS or _PROGRAM.match(command)
            if not known or len(command) > MOST_CHARACTERS or "`" in command or "<<" in command:
                return []
            found.append((command, remark or comment))
            comment = ""
    return found


def described(text: str) -> tuple[str, str] | None:
    """The command and its purpose, from "`make test` - run the tests" or "Tests: `make test`"."""
    if first := _COMMAND_FIRST.fullmatch(text):
        command, about = first.groups()
    elif last := _COMMAND_LAST.fullmatch(text):
        about, command = last.groups()
    else:
        return None
    return (command, about) if _PROGRAM.match(command) else None
