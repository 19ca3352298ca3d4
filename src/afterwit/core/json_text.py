"""JSON as people write and paste it, with errors that name the place and the cause."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from afterwit.core.errors import InputError
from afterwit.core.json_size import check_json_size

_GAP = re.compile(r"[\s\ufeff,]*")


def parse_json(text: str, source: str) -> Any:
    found = list(islice(json_values(text, source), 2))
    if not found:
        raise InputError(f"{source} is empty.")
    if len(found) > 1:
        raise InputError(f"{source}, {found[1][0]}: a second JSON value starts here. Put them all in one list.")
    return found[0][1]


def without_fence(text: str) -> str:
    """Drop the Markdown fence around text that was copied from a chat, keeping the line numbers."""
    if (opening := re.match(r"```\w*(?=[\r\n])", text)) and text.rstrip().endswith("```"):
        return text.rstrip()[opening.end() : -3]
    return text


def json_values(text: str, source: str) -> Iterator[tuple[str, Any]]:
    """Each top-level value, with the line on which it starts."""
    check_json_size(text, source)
    text = without_fence(text)
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats, strict=False)
    if "\n" not in text:
        text = text.replace("\r", "\n")
    line, counted, end = 1, 0, 0
    while (gap := _GAP.match(text, end)) and (start := gap.end()) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise InputError(
                f"{source}, line {error.lineno}, column {error.colno}: not valid JSON. {_cause(error, line)}."
            ) from None
        except RecursionError:
            raise InputError(f"{source}, line {line}: a value is nested too many levels deep.") from None
        except InputError as error:
            raise InputError(f"{source}, in the value that starts on line {line}: {error}") from None
        except ValueError:
            raise InputError(f"{source}, line {line}: a number has too many digits. Put it in quotes.") from None
        yield f"line {line}", value


def _cause(error: json.JSONDecodeError, first_line: int) -> str:
    before, rest = error.doc[: error.pos].rstrip()[-1:], error.doc[error.pos : error.pos + 20]
    if rest.startswith(("//", "/*", "#")):
        return "Remove the comment"
    if re.match(r",\s*[\]}]", before + rest) or re.match(r",\s*[\]}]", rest):
        return "Remove the comma before the closing bracket"
    if rest.startswith(("'", "\u201c", "\u201d")):
        return 'Use straight double quotes (")'
    cause = error.msg.removesuffix(" at").removesuffix(" starting") if rest else "The file ends too early"
    return cause if error.lineno == first_line else f"{cause}, in the value that starts on line {first_line}"


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        for name, value in pairs:
            if fields[name] is not value and fields[name] != value:
                raise InputError(f"an object has the key {name[:60]!r} twice, with different values.")
    return fields
