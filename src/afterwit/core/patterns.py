"""A lesson with what is known of its worth, in the JSON shape of the ACE pattern CLI."""

from dataclasses import dataclass
from typing import Any

from afterwit.core.credit import Credit
from afterwit.core.lessons import Lesson

PAYLOAD_VERSION = 15
EXPLANATIONS = ("root_cause", "error_context", "evidence", "confidence")


@dataclass(frozen=True, slots=True, kw_only=True)
class Credited(Lesson):
    credit: Credit

    def to_dict(self) -> dict[str, Any]:
        credit = self.credit
        worth = {
            "payload_version": PAYLOAD_VERSION,
            "cumulative_v15_reward": credit.reward,
            "helpful": credit.helpful,
            "harmful": credit.harmful,
            "isAtRisk": credit.at_risk,
            "effectiveness": {"recommendation": credit.recommendation},
        }
        counters = {name: getattr(credit, name) for name in Credit.__dataclass_fields__ if name.startswith("n_")}
        explained = {name: self.details[name] for name in EXPLANATIONS if name in self.details}
        return fields_of(self) | {"kind": self.kind} | explained | worth | counters


@dataclass(frozen=True, slots=True, kw_only=True)
class Pattern(Credited):
    proven: bool
    """Whether the training run that wrote it showed a gain too large for chance."""

    def to_dict(self) -> dict[str, Any]:
        return Credited.to_dict(self) | {"proven": self.proven}


def fields_of(lesson: Lesson) -> dict[str, Any]:
    return {name: getattr(lesson, name) for name in Lesson.__dataclass_fields__}
