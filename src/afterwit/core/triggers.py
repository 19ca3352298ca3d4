"""When a lesson applies: to a path, a command or an error. Both they and the guard flag live in its `details`.

A hook imports this at every tool call, so it takes plain values and imports no library. `*` is the only wildcard,
and matching never backtracks.
"""

from afterwit.core.errors import InputError
from afterwit.core.shell import commands, program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

Triggers = dict[str, list[str]]
KINDS = ("paths", "commands", "errors")
MOST_TRIGGERS = 50
MOST_LENGTH = 500
APPROVED, PROPOSED, DECLINED = "approved", "proposed", "declined"
"""The values of `details["guard"]`. Only a person's own act may write the first."""


def of(details: "Mapping[str, object]") -> Triggers:
    """A lesson's triggers. Other tools' metadata may use the same name, so what has another shape is left out."""
    held = details.get("triggers")
    if not isinstance(held, dict):
        return {}
    lists = ((kind, held[kind]) for kind in KINDS if isinstance(held.get(kind), list))
    return {kind: kept for kind, given in lists if (kept := [t for t in given if not _fault(kind, t)][:MOST_TRIGGERS])}


def is_guard(details: "Mapping[str, object]") -> bool:
    """Whether a live lesson with these details denies the calls that it matches."""
    return details.get("guard") == APPROVED and can_guard(of(details))


def can_guard(triggers: Triggers) -> bool:
    """An error comes after the call, when it is too late to deny it."""
    return "paths" in triggers or "commands" in triggers


def checked(given: "Mapping[str, Iterable[str]]") -> Triggers:
    if unknown := given.keys() - set(KINDS):
        raise InputError(f"Triggers are {', '.join(KINDS)}, not {min(unknown)!r}.")
    triggers = {}
    for kind in KINDS:
        texts = given.get(kind, ())
        texts = list(dict.fromkeys([texts] if isinstance(texts, str) else texts))
        if len(texts) > MOST_TRIGGERS:
            raise InputError(f"A lesson may have {MOST_TRIGGERS} triggers on {kind}, not {len(texts)}.")
        for text in texts:
            if fault := _fault(kind, text):
                raise InputError(f"The trigger {str(text)[:80]!r} {fault}.")
        if texts:
            triggers[kind] = texts
    return triggers


def matched(
    triggers: Triggers, *, paths: "Iterable[str]" = (), command: str | list[list[str]] = "", error: str = ""
) -> str | None:
    """The first trigger that matches. `paths` are relative to the checkout, with forward slashes.

    To test many lessons, split the command once with `shell.commands`.
    """
    for path in paths:
        for pattern in triggers.get("paths", ()):
            if _covers(pattern, path):
                return pattern
    if command and "commands" in triggers:
        run = commands(command) if isinstance(command, str) else command
        for pattern in triggers["commands"]:
            if any(_runs(wanted, words) for wanted in commands(pattern)[:1] for words in run):
                return pattern
    if error and "errors" in triggers:
        text = " ".join(error.casefold().split())
        for pattern in triggers["errors"]:
            if _like(f"*{' '.join(pattern.casefold().split())}*", text):
                return pattern
    return None


def described(triggers: Triggers) -> str:
    return "; ".join(f"{kind[:-1]} {text}" for kind, texts in triggers.items() for text in texts)


def _fault(kind: str, text: object) -> str | None:
    if not isinstance(text, str) or not text.strip("*/. \t\r\n"):
        return "would match everything, or nothing"
    if len(text) > MOST_LENGTH or "\n" in text:
        return f"must be one line of at most {MOST_LENGTH} characters"
    if kind == "commands" and any(sign in text for sign in ("&&", "|", ";")):
        return "must be one command: give each its own trigger"
    return None


def _like(pattern: str, text: str) -> bool:
    first, *rest = pattern.split("*")
    if not rest or not text.startswith(first):
        return pattern == text
    place = len(first)
    for piece in rest[:-1]:
        if (place := text.find(piece, place)) < 0:
            return False
        place += len(piece)
    return text.endswith(rest[-1]) and len(text) - len(rest[-1]) >= place


def _covers(pattern: str, path: str) -> bool:
    """As in .gitignore: a bare name counts at any depth, and a folder covers what is in it."""
    wanted = _parts(pattern) if "/" in pattern.rstrip("/") else ["**", *_parts(pattern)]
    parts, reached = _parts(path), {0}
    for name in wanted:
        if name == "**":
            reached = set(range(min(reached), len(parts) + 1))
        elif not (reached := {place + 1 for place in reached if place < len(parts) and _like(name, parts[place])}):
            return False
    return True


def _parts(path: str) -> list[str]:
    return [part for part in path.split("/") if part not in ("", ".")]


def _runs(wanted: list[str], words: list[str]) -> bool:
    """The same program, then its words in order, with its options anywhere. `git push` is not `git stash push`."""
    if not _like(program(wanted[0]), program(words[0])):
        return False
    options = [word for word in words[1:] if word.startswith("-")]
    if not all(_has_option(word, options) for word in wanted[1:] if word.startswith("-")):
        return False
    left = [word for word in wanted[1:] if not word.startswith("-")]
    for before, word in zip(words, words[1:], strict=False):  # noqa: RUF007 - itertools is one more import
        if not left or word.startswith("-"):
            continue
        if _like(left[0], word):
            del left[0]
        elif not (before.startswith("-") or "*" in left[0]):  # after an option, a word may be its value
            return False
    return not left


def _has_option(wanted: str, options: list[str]) -> bool:
    if any(_like(wanted, option) or option.startswith(wanted + "=") for option in options):
        return True
    letters = "".join(option[1:] for option in options if option[1:].isalpha() and len(option) <= 5)
    return wanted[1:].isalpha() and all(letter in letters for letter in wanted[1:])  # -rf is -f -r
