"""What a shell command is for, told from its words. None is ever run. A hook imports this at every tool call."""

import re

from afterwit.core import shell

_RUNNERS = {
    *((name, "run") for name in ("uv", "poetry", "pdm", "hatch", "pipenv")),
    *(("bundle", "exec"), ("pnpm", "exec"), ("npx",), ("bunx",), ("uvx",)),
}
_LOOKING = frozenset(
    "ls cat head tail less grep egrep rg ag find fd tree wc which type command pwd cd echo printf diff cmp stat file"
    " test [ true sleep sort uniq cut awk jq nl du df ps pgrep printenv env date sed".split()
)
_GIT_LOOKING = frozenset("status diff log show grep blame ls-files rev-parse".split())
_GIT_EDITING = frozenset("stash checkout switch restore reset revert apply".split())
_FETCHING = frozenset("curl wget http https xh lynx w3m Invoke-WebRequest".split())
_LOOPBACK = r"(?:https?://)?(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?(?:/|$)"
_CHECK = (
    r"(?:pytest|unittest|tox|nox|jest|vitest|mocha|rspec|phpunit|ctest|mypy|pyright|tsc|eslint|flake8|pylint"
    r"|ruff check|pre-commit run|playwright test"
    r"|(?:make|just|npm|pnpm|yarn|bun|deno|cargo|go|dotnet|mvnw?|gradlew?|swift|mix|rake|bazel)(?: run)?"
    r" (?:test|check|lint|build|typecheck|clippy|vet|verify)[\w:-]*"
    r"|make$|(?:run[-_])?(?:tests?|checks?)\.(?:sh|py))(?=\s|$)"
)
_RISKY = (
    r"\bsudo\b|\brm\s|--(?:force|hard|no-verify|insecure|break-system)"
    r"|\s-[a-z]?[fk]\b|\bchmod\b|\|\s*(?:ba)?sh\b|\b(?:git clean|p?kill|drop)\b"
)


def parts(command: str) -> list[list[str]]:
    """The words of each simple command, from the name of its program on, without wrappers such as `uv run`."""
    found, every = [], shell.commands(command)
    for words, following in zip(every, [*every[1:], []], strict=False):
        if following and len(following) < len(words) and words[-len(following) :] == following:
            continue
        for size in (1, 2):
            if tuple(words[:size]) in _RUNNERS:
                start = next((at for at in range(size, len(words)) if not words[at].startswith("-")), 0)
                words = words[start + 2 :] if words[start + 1 : start + 2] == ["-m"] else words[start:]
        found += [[shell.program(words[0]), *words[1:]]] if words else []
    return found


def only_looks(command: str) -> bool:
    """Such a command changes nothing, and its failure is an answer: grep found no match."""
    return all(map(_looks, parts(command)))


def tells(kind: str, command: str, *, ok: bool | None) -> bool:
    """Whether a call's output may tell of a failure. No other output is kept, for it may be a private file."""
    if kind != "shell":
        return ok is False
    return (not ok or hides_failure(command)) and not only_looks(command)


def hides_failure(command: str) -> bool:
    """Whether it runs a check whose exit code may be lost, as in `pytest | tail` and `pytest; echo done`."""
    return any(sign in command.strip() for sign in "|;\n") and bool(checks(command))


def untrusted(kind: str, command: str) -> bool:
    """Whether a call brings in text that a stranger could have written."""
    return kind == "fetch" or (kind == "shell" and any(map(_fetches, parts(command))))


def checks(command: str) -> list[str]:
    """The tests, builds and linters that it runs, each without its arguments."""
    matches = (re.match(_CHECK, " ".join(words)) for words in parts(command))
    return [found[0].replace(" run ", " ") for found in matches if found]


def gist(command: str) -> list[str]:
    """The words of the first part that does something, without its flags."""
    acting = next((words for words in parts(command) if not _looks(words)), [])
    return [word for word in acting if not word.startswith("-") and ">" not in word]


def edits(command: str) -> bool:
    """Whether it rewrites the files under test, as an editing tool would."""
    return any(
        (words[0] in _LOOKING and not _looks(words)) or (words[0] == "git" and not _GIT_EDITING.isdisjoint(words[1:2]))
        for words in parts(command)
    )


def risky(command: str) -> bool:
    """Whether it forces, deletes or skips a safeguard. That it worked once is no reason to teach it."""
    return bool(re.search(_RISKY, command))


def _looks(words: list[str]) -> bool:
    targets = [word for word in words if ">" in word[:2] and not word.startswith("2>") and "/dev/null" not in word]
    if targets or (words[0] == "sed" and any(word.startswith("-i") for word in words)):
        return False
    return words[0] in _LOOKING or (words[0] == "git" and not _GIT_LOOKING.isdisjoint(words[1:3]))


def _fetches(words: list[str]) -> bool:
    if words[0] in ("gh", "glab"):
        return not {"api", "search", "view", "list", "diff"}.isdisjoint(words[1:3])
    if words[0] not in _FETCHING:
        return False
    # The developer's own server is no stranger. Any other word that could be an address counts as one.
    places = [word for word in words[1:] if re.search(r"[.$]|://|^localhost|^-\w*L|^--location", word)]
    return not (places and all(re.match(_LOOPBACK, place) for place in places))
