"""From an intent to a tool's name: exact name, then rules, then the longest prefix, then regexes."""

import difflib
import re
import unicodedata
from collections.abc import Collection, Mapping
from typing import Any

from afterwit.kernel.errors import DefinitionError, InvalidParamsError
from afterwit.kernel.failures import CallError, Failure

MAX_INTENT_LENGTH = 2000

Route = tuple[str, dict[str, Any]]
"""A tool's name, and the params that the intent itself held."""


class Router:
    """The routes that were asked for. Registering a tool adds none, so a near miss of a name runs nothing."""

    def __init__(self) -> None:
        self._rules: list[tuple[re.Pattern[str], str, dict[str, Any]]] = []
        self._prefixes: dict[str, tuple[str, str | None]] = {}
        self._prefix_lengths: list[int] = []
        self._regexes: list[tuple[re.Pattern[str], str]] = []

    def add_rule(self, phrase: str, name: str, params: Mapping[str, Any]) -> None:
        self._rules.append((_compile_phrase(phrase), name, dict(params)))

    def add_prefix(self, prefix: str, name: str, rest: str | None) -> None:
        if not prefix:
            raise DefinitionError("An empty prefix would catch every intent. Use a regex if you mean that.")
        if self._prefixes.setdefault(prefix, (name, rest)) != (name, rest):
            raise DefinitionError(f"The prefix {prefix!r} already routes to {self._prefixes[prefix][0]!r}.")
        self._prefix_lengths = sorted({*self._prefix_lengths, len(prefix)}, reverse=True)

    def add_regex(self, pattern: re.Pattern[str], name: str) -> None:
        self._regexes.append((pattern, name))

    def route(self, intent: str) -> Route | None:
        if len(intent) > MAX_INTENT_LENGTH:
            raise InvalidParamsError(f"An intent is limited to {MAX_INTENT_LENGTH} characters.")
        return self._by_rule(intent) or self._by_prefix(intent) or self._by_regex(intent)

    def _by_rule(self, intent: str) -> Route | None:
        spoken = " ".join(intent.split())
        for pattern, name, params in self._rules:
            if match := pattern.fullmatch(spoken):
                return name, {**params, **_captured(match)}
        return None

    def _by_prefix(self, intent: str) -> Route | None:
        for length in self._prefix_lengths:
            head, tail = intent[:length], intent[length:]
            if head in self._prefixes and not _splits_a_word(head, tail):
                name, rest = self._prefixes[head]
                return name, {rest: tail.strip()} if rest and tail.strip() else {}
        return None

    def _by_regex(self, intent: str) -> Route | None:
        for pattern, name in self._regexes:
            if match := pattern.fullmatch(intent):
                return name, _captured(match)
        return None


def not_found(intent: str, known: Collection[str]) -> CallError:
    shown = intent[:100]
    close = difflib.get_close_matches(shown, known, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    message = f"No tool matches {shown!r}.{hint}"
    return CallError(Failure("routing.not_found", message, suggestion=close[0] if close else None))


def _captured(match: re.Match[str]) -> dict[str, Any]:
    return {name: text for name, text in match.groupdict().items() if text is not None}


def _splits_a_word(head: str, tail: str) -> bool:
    """`user.delete` must not catch `user.delete_preview`. Chinese and Japanese put no space between words."""
    if not tail or unicodedata.east_asian_width(head[-1]) == "W":
        return False
    return head[-1].isalnum() and (tail[0].isalnum() or tail[0] in "._-/")


def _compile_phrase(phrase: str) -> re.Pattern[str]:
    """`weather in {city}` as a regex. Its groups are atomic, so no intent can make it backtrack for long."""
    first, *rest = re.split(r"\{(\w+)\}", " ".join(phrase.split()).rstrip("?!."))
    slots = [f"(?P<{name}>.+?){re.escape(after)}" for name, after in zip(rest[::2], rest[1::2], strict=True)]
    pattern = re.escape(first) + "".join(f"(?>{slot})" for slot in slots[:-1]) + "".join(slots[-1:])
    try:
        return re.compile(pattern + "[?!.]?", re.IGNORECASE)
    except re.error as error:
        raise DefinitionError(f"The rule {phrase!r} has a bad placeholder: {error.msg}.") from None
