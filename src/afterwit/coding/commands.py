"""What a shell command is for, told from its words. None is ever run."""

import re

_PARTS = re.compile(r"&&|\|\|?|[;\n]")
_LEAD = re.compile(
    r"(?:[\s(]+|\w+=\S*\s|(?:sudo|time|env|npx|bunx|uvx)\s|timeout\s+\S+\s|(?:\S*/)?python[\d.]*\s+-m\s"
    r"|(?:uv|poetry|pdm|hatch|pipenv|bundle|pnpm)\s+(?:run|exec)\s(?:\s*--\S+\s)*)*"
)
_LOOKING = re.compile(
    r"(?:ls|cat|head|tail|less|grep|egrep|rg|ag|find|fd|tree|wc|which|type|command|pwd|cd|echo|printf|diff|cmp|stat"
    r"|file|test|\[|true|sleep|sort|uniq|cut|awk|jq|nl|du|df|ps|pgrep|printenv|date|tee|sed(?! -i)"
    r"|git (?:status|diff|log|show|grep|blame|branch|ls-files|rev-parse))(?:\s|$)"
)
_CHECK = re.compile(
    r"(?:pytest|unittest|tox|nox|jest|vitest|mocha|rspec|phpunit|ctest|mypy|pyright|tsc|eslint|flake8|pylint"
    r"|ruff check|pre-commit run|playwright test"
    r"|(?:make|just|npm|pnpm|yarn|bun|deno|cargo|go|dotnet|mvnw?|gradlew?|swift|mix|rake|bazel)(?: run)?"
    r" (?:test|check|lint|build|typecheck|clippy|vet|verify|ci(?<!npm ci))[\w:-]*"
    r"|make$|(?:run[-_])?(?:tests?|checks?)\.(?:sh|py))(?=\s|$)"
)
_FETCHING = re.compile(
    r"(?:curl|wget|https?|xh|lynx|w3m|Invoke-WebRequest|(?:gh|glab) (?:api|search|(?:issue|pr|mr|gist|repo) "
    r"(?:view|list|diff)))(?:\s|$)"
)


def parts(command: str) -> list[str]:
    """Each simple command, from the name of its program on: no variables, runner or folder."""
    found = []
    for part in _PARTS.split(command):
        words = _LEAD.sub("", part, count=1).split()
        if words:
            found.append(" ".join([words[0].rpartition("/")[2], *words[1:]]))
    return found


def only_looks(command: str) -> bool:
    """Such a command changes nothing, and its failure is an answer: grep found no match."""
    return ">" not in re.sub(r"\d?>\s*(?:&\d|/dev/null)", "", command) and all(map(_LOOKING.match, parts(command)))


def checks(command: str) -> list[str]:
    """The tests, builds and linters that it runs, each without its arguments."""
    return [found[0].replace(" run ", " ") for part in parts(command) if (found := _CHECK.match(part))]


def fetches(command: str) -> bool:
    return any(map(_FETCHING.match, [*parts(command), *command.split("$(")[1:]]))


def gist(command: str) -> list[str]:
    """The words of the first part that does something, without its flags."""
    acting = next((part for part in parts(command) if not _LOOKING.match(part)), "")
    return [word for word in acting.split() if not word.startswith("-") and ">" not in word]
