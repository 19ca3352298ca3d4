"""The parts that messages about tables share."""

from collections.abc import Sequence

from afterwit.core.text import count


def quoted(text: str) -> str:
    """A user's text, short and on one line, with control characters escaped."""
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - 30} more" if len(names) > 30 else ""
    return ", ".join(map(quoted, names[:30])) + more


def counted(places: Sequence[str], noun: str, rest: str) -> str:
    """For example "2 rows with no answer (line 3, line 9)"."""
    first = ", ".join(places[:3]) + (", ..." if len(places) > 3 else "")
    return f"{count(len(places), noun)} {rest} ({first})"
