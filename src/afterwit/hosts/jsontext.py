"""Adding to and taking from a JSON text, leaving every other character as it is. `remove` undoes `add` exactly."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

Route = Sequence[str | int]

_DECODER = json.JSONDecoder()
_GAP = re.compile(r"[\s\ufeff]*")
_PUNCTUATION = re.compile(r"\s*[,:]?\s*")


@dataclass(frozen=True, slots=True)
class _Member:
    name: str | int
    start: int
    value: int
    end: int


def add(text: str, route: Route, value: object, name: str | None = None) -> str:
    """As the last member of the list at `route`, or with `name`, of the object there."""
    opening, members = _find(text, route)
    indented = re.search(r"\n([ \t]+)", text)
    unit, newline = indented[1] if indented else "  ", "\r\n" if "\r\n" in text else "\n"
    outer = newline + unit * len(route)
    written = (f"{json.dumps(name)}: " if name else "") + json.dumps(value, indent=unit, ensure_ascii=False)
    written = outer + unit + written.replace("\n", outer + unit)
    at = members[-1].end if members else opening + 1
    return text[:at] + (f",{written}" if members else written + outer) + text[at:]


def remove(text: str, route: Route) -> str:
    opening, members = _find(text, route[:-1])
    place = max(place for place, member in enumerate(members) if member.name == route[-1])
    member = members[place]
    if place:
        return text[: members[place - 1].end] + text[member.end :]
    if len(members) > 1:
        return text[: member.start] + text[members[1].start :]
    # What `add` put after a first member is what it put before, less one step of indentation.
    lead = text[opening + 1 : member.start]
    indent = lead.lstrip("\r\n")
    outer = lead[: len(lead) - len(indent) // len(route)]
    return text[: opening + 1] + text[member.end :].removeprefix(outer)


def _find(text: str, route: Route) -> tuple[int, list[_Member]]:
    """Where a list or an object opens, and its members. Of two with one name the last counts, as in `json`."""
    opening = _after(_GAP, text, 0)
    for name in route:
        opening = {member.name: member for member in _members(text, opening)}[name].value
    return opening, _members(text, opening)


def _members(text: str, opening: int) -> list[_Member]:
    members: list[_Member] = []
    start = _after(_GAP, text, opening + 1)
    while text[start] not in "]}":
        name, value = len(members), start
        if text[opening] == "{":
            name, end = _DECODER.raw_decode(text, start)
            value = _after(_PUNCTUATION, text, end)
        members.append(_Member(name, start, value, _DECODER.raw_decode(text, value)[1]))
        start = _after(_PUNCTUATION, text, members[-1].end)
    return members


def _after(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start
