"""What happened on one task, and what was said about it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, NamedTuple, Self

from afterwit.core import ids
from afterwit.core.errors import InputError
from afterwit.core.text import MAX_NAME_LENGTH, digest, is_name

OUTCOME = "outcome"
VOTE = "vote on "
"""With a lesson's id, the key of a vote. Having its own, it neither replaces an outcome nor is replaced by one."""
_HIDDEN = "hidden-"


@dataclass(frozen=True, slots=True)
class Serving:
    """A lesson that was shown, and the chance that it had of being shown."""

    lesson: str
    probability: float = 1.0


class Selected(NamedTuple):
    """A lesson that a search chose while measuring was on."""

    lesson: str
    revision: int
    withheld: bool


@dataclass(frozen=True, slots=True)
class Holdout:
    """What chance decided about one search."""

    rate: float
    """The chance of going without the playbook, and otherwise of going without each lesson."""
    whole: bool
    """Whether it went without the playbook."""
    lessons: tuple[Selected, ...]

    def __post_init__(self) -> None:
        _check_chance(self.rate)

    @property
    def withheld(self) -> set[str]:
        return {item.lesson for item in self.lessons if item.withheld}


class Arm(NamedTuple):
    """The side of a playbook experiment that a search was served from, until the store enrols it."""

    experiment: str
    treated: bool
    share: float
    enrols: bool = True
    """False where both sides would have served the same, and the plan counts only those that differ."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Episode:
    input: str
    source: str
    """The door that it came through: train, online, recall, trace."""
    id: str = field(default_factory=ids.uuid)
    version: int = 0
    served: tuple[Serving, ...] = ()
    session: str | None = None
    user: str | None = None
    details: Mapping[str, Any] = field(default_factory=dict)
    created_at: str = field(default_factory=ids.now)
    holdout: Holdout | None = None
    arm: Arm | None = None

    def __post_init__(self) -> None:
        if self.arm:
            _check_chance(self.arm.share)

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Self:
        """The reverse of `asdict`, after a trip through JSON."""
        held = fields.get("holdout")
        holdout = held and Holdout(held["rate"], held["whole"], tuple(Selected(*item) for item in held["lessons"]))
        arm = Arm(*fields["arm"]) if fields.get("arm") else None
        served = tuple(Serving(**item) for item in fields["served"])
        return cls(**{**fields, "served": served, "holdout": holdout, "arm": arm})


@dataclass(frozen=True, slots=True, kw_only=True)
class Output:
    """What the agent did in an episode. It arrives after the lessons were served."""

    episode: str
    text: str = ""
    steps: Sequence[Any] = ()
    part_of: str | None = None
    """When a task searched several times: its first episode, which holds the output and the feedback."""
    user: str | None = None
    details: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True, kw_only=True)
class Feedback:
    """A judgement of an episode. A later one with the same `key` takes the place of an earlier one."""

    episode: str
    key: str = OUTCOME
    score: float | None = None
    """From 0 to 1; None when the outcome is unknown, as after an outage."""
    comment: str = ""
    applied: tuple[str, ...] = ()
    """Lessons that the agent used."""
    helpful: tuple[str, ...] = ()
    harmful: tuple[str, ...] = ()
    """With `helpful`: lessons whose effect was verified, or voted on."""
    shown: tuple[str, ...] = ()
    """Lessons that reached the agent in other ways than this episode's own search."""

    def __post_init__(self) -> None:
        if self.score is not None and not (isinstance(self.score, Real) and 0 <= float(self.score) <= 1):
            raise InputError(f"A score must be from 0 to 1, not {self.score!r}.")


def _check_chance(chance: float) -> None:
    """Episodes may come from a client, and the statistics divide by this."""
    if not 0.001 <= chance <= 0.999:
        raise InputError(f"A logged probability must be from 0.001 to 0.999, not {chance!r}.")


def user_key(user: str | None) -> str | None:
    """An end user's id is often an email address, so only its hash is kept."""
    return None if user is None else digest("user", str(user))


def session_name(session: str | None) -> str | None:
    if session is not None and not is_name(session):
        raise InputError(f"A session needs an id of 1 to {MAX_NAME_LENGTH} printable characters.")
    return session


def kept_session(session: str | None, redact: Callable[[str], str]) -> str | None:
    """As it is stored. One that redaction would change becomes a hash, so that it can still be looked up."""
    if (name := session_name(session)) is None or re.fullmatch(_HIDDEN + "[0-9a-f]{32}", name):
        return name
    return name if redact(name) == name else spellings(name)[1]


def kept_key(key: str, redact: Callable[[str], str]) -> str:
    """A feedback key that loses something gains a hash, or two reviewers' emails would be one key."""
    return key if (shown := redact(key)) == key else f"{shown[: MAX_NAME_LENGTH - 20]} #{digest('key', key)[:16]}"


def spellings(name: str) -> tuple[str, str]:
    """Both ways in which a session may be stored, since the settings may have changed meanwhile."""
    return name, _HIDDEN + digest("session", name)
