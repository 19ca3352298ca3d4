"""One redactor for texts and for nested values."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from afterwit.core.errors import InputError
from afterwit.redaction import assignments, formats, personal
from afterwit.redaction.patterns import compiled, find_pattern
from afterwit.redaction.spans import Span, hide, regex

_SHORT_VALUE = 8
_LEAST_KEY_LENGTH = 16
_UNSTORABLE = r"[\x00\ud800-\udfff]"
_PASSES = 5
_DEEPEST = 200


class Redactor:
    """Replaces secrets with `[secret]`, and leaves all other text exactly as it is.

    The one exception is what no database can store, a NUL or half a surrogate pair, which becomes U+FFFD.

    `personal` also replaces emails, phone numbers and card numbers, with `[email]`, `[phone]` and `[card]`.
    `values` are secrets known in advance; one under 8 characters is only replaced as a whole word.
    `patterns` are RE2 regular expressions, whose matches become `[redacted]`.
    """

    def __init__(self, *, personal: bool = False, values: Iterable[str] = (), patterns: Iterable[str] = ()) -> None:
        if isinstance(values, str) or isinstance(patterns, str):
            raise InputError("Give the values and patterns to redact as lists, not as one string.")
        self._personal = personal
        self._values = [_exactly(value.strip()) for value in values if value.strip()]
        self._patterns: list[str] = [compiled(pattern).pattern for pattern in patterns]

    def __call__(self, text: str) -> str:
        text = regex(_UNSTORABLE).sub("\ufffd", text)
        # Hiding one thing can bare the edge of its neighbour, so look again until nothing changes.
        for _ in range(_PASSES):
            hidden = hide(text, self._find(text))
            if hidden == text:
                break
            text = hidden
        return text

    def deep(self, value: Any) -> Any:
        """A copy of a JSON-like value with every text redacted, and every value whose key names a secret."""
        return self._walk(value, None, 0)

    def _find(self, text: str) -> Iterator[Span]:
        lower = text.lower()
        if regex(formats.CLUE).search(text):
            yield from formats.find_formats(text)
        if regex(formats.LOWER_CASE_CLUE).search(lower):
            yield from formats.find_authorizations(text)
        if regex(assignments.CLUE).search(lower):
            yield from assignments.find_assignments(text)
        if self._personal and regex(personal.CLUE).search(text):
            yield from personal.find_personal(text)
        for value in self._values:
            yield from (Span(*match.span()) for match in value.finditer(text))
        for pattern in self._patterns:
            yield from find_pattern(pattern, text)

    def _walk(self, value: object, kind: assignments.Kind | None, depth: int) -> object:
        if depth > _DEEPEST:
            raise InputError(f"Cannot redact a value that is nested more than {_DEEPEST} levels deep.")
        if isinstance(value, Mapping):
            return self._walk_fields(value, depth + 1)
        if isinstance(value, list | tuple):
            items = [self._walk(item, kind, depth + 1) for item in value]
            return items if isinstance(value, list) else tuple(items)
        if isinstance(value, str):
            return "[secret]" if kind and assignments.is_secret_literal(kind, value) else self(value)
        if kind == "password" and isinstance(value, int) and value >= 1000:
            return "[secret]"
        return value

    def _walk_fields(self, fields: Mapping[object, object], depth: int) -> dict[object, object]:
        result: dict[object, object] = {}
        for key, value in fields.items():
            name, kind = (self(key), assignments.kind_of(key)) if isinstance(key, str) else (key, None)
            while name != key and (name in result or name in fields):  # two hidden keys must stay two
                name = f"{name} {len(result) + 1}"
            is_phone = self._personal and isinstance(value, str) and personal.is_phone_field(str(key), value)
            result[name] = "[phone]" if is_phone else self._walk(value, kind, depth)
        return result


def own_keys(*given: str | None) -> list[str]:
    """The keys that this process was handed, here or in its variables, as `values` for a redactor."""
    keys = [*given, *(os.environ[name] for name in os.environ if name.endswith("_API_KEY"))]
    return [key for key in keys if key and len(key) >= _LEAST_KEY_LENGTH]


def _exactly(value: str) -> re.Pattern[str]:
    literal = re.escape(value)
    return re.compile(literal if len(value) >= _SHORT_VALUE else rf"(?<!\w){literal}(?!\w)")
