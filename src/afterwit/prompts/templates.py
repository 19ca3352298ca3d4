"""A variable is a name in double braces. Every other brace is text."""

import json
import re
from collections.abc import Mapping, Sequence

from afterwit.core.errors import InputError

MOST_CHARACTERS = 100_000
_VARIABLE = re.compile(r"\{\{[ \u00a0]*+([^\W\d][\w.-]*+)[ \u00a0]*+\}\}")
_SLUG = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}")


def variables(template: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_VARIABLE.findall(template)))


def render(template: str, values: Mapping[str, object]) -> str:
    """In one pass, so a value is never read as a template. Values that the template does not name are ignored."""
    if missing := [name for name in variables(template) if name not in values]:
        raise InputError(f"The prompt needs a value for: {', '.join(missing)}.")
    return _VARIABLE.sub(lambda match: as_text(values[match[1]]), template)


def as_text(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, dict | list) else str(value)


def check_slug(slug: str) -> None:
    if not _SLUG.fullmatch(slug):
        raise InputError(f"A prompt's name is 1 to 64 letters, digits, dots, dashes or underscores, not {slug!r}.")


def check_template(template: str, locked: Sequence[str]) -> None:
    if not template.strip() or len(template) > MOST_CHARACTERS:
        raise InputError(f"A prompt needs a text of 1 to {MOST_CHARACTERS:,} characters.")
    for passage in locked:
        if not passage.strip() or passage not in template:
            raise InputError(f"The locked passage {passage!r} is not in the text. Put it back, or change the locks.")
