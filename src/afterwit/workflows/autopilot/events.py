"""What a turn of the unattended loop reports."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from afterwit.models import Usage

Kind = Literal["proposed", "canary", "promoted", "rolled_back", "rejected", "set_aside", "waiting"]


@dataclass(frozen=True, slots=True)
class Event:
    kind: Kind
    text: str
    lessons: tuple[str, ...] = ()
    prompt: str | None = None
    experiment: str | None = None


@dataclass(frozen=True, slots=True)
class Turn:
    events: tuple[Event, ...] = ()
    usage: Usage = field(default_factory=Usage)

    def to_dict(self) -> dict[str, Any]:
        return {"events": [asdict(event) for event in self.events], "usage": self.usage.to_dict()}
