"""What keeps a candidate that was drawn from end users' words away from other users, until a person has read it."""

import re
from collections.abc import Iterable

from afterwit.core.words import terms

_ADDRESS = re.compile(r"\w://|\w@\w|\[(?:email|phone)\]|\w\.[a-z]{2,}/|\w\w\.[a-z]{2,}\b", re.IGNORECASE)
"""Anything shaped like a host counts, so a file's name or a dotted tool's name does too. The cost is a review."""
_NUMBER = re.compile(r"\d(?:[ ()-]{0,2}\d){6}")
LEAST_IDENTIFIER = 5


def objection(text: str, heard: Iterable[str]) -> str | None:
    """A stranger gains most by planting somewhere to send people or money. `heard` is what the users wrote."""
    if _ADDRESS.search(text) or _NUMBER.search(text):
        return "it holds a link, an address or a long number"
    named = {term for term in terms(text) if len(term) >= LEAST_IDENTIFIER and any(map(str.isdigit, term))}
    if any(named.intersection(terms(said)) for said in heard if named):
        return "it copies an identifier from a user's message"
    return None
