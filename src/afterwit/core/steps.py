"""Reading an episode's steps, of which some may be the tool kernel's envelopes."""

from collections.abc import Iterable, Mapping
from typing import Any


def outage_in(steps: Iterable[Any]) -> str | None:
    """The first tool that could not serve a call. A failure after that says nothing about the lessons."""
    for step in steps:
        error = step.get("error") if isinstance(step, Mapping) else None
        if isinstance(error, Mapping) and error.get("kind") == "outage":
            return f"{error.get('code')}: {error.get('message')}"
    return None
