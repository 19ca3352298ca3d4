"""The optimiser: several rewrites at once, each from other failures and by another strategy."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator

from afterwit.core.attempts import Attempt, Stage
from afterwit.core.text import clip, estimate_tokens
from afterwit.learning.scoring import each
from afterwit.models import Client, Request, UnusableReplyError
from afterwit.optimization import rails
from afterwit.optimization.analyser import Analysis
from afterwit.optimization.config import Config
from afterwit.optimization.evidence import SAMPLES_EACH, Observation, Sample, message
from afterwit.optimization.wording import instructions

STRATEGIES = (
    "Add the rules or facts that the failures show to be missing.",
    "Make vague instructions specific, and say what form the answer takes.",
    "Correct or remove whatever misleads, and keep it short.",
    "Put the instructions in a clearer order, with the most important first.",
    "Say how to tell apart the cases that were confused.",
)
REMEMBERED = 6
RISKS = ("low", "medium", "high")


class Proposal(BaseModel):
    improved_prompt: str
    reasoning: str = ""
    expected_improvement: Annotated[str, BeforeValidator(str)] = ""
    risk: Annotated[
        Literal["low", "medium", "high"],
        BeforeValidator(lambda said: next((risk for risk in RISKS if str(said).lower().startswith(risk)), "medium")),
    ] = "medium"


@dataclass(frozen=True, slots=True)
class Candidate:
    iteration: int
    proposal: Proposal
    shown: Sequence[Sample] = ()
    """The failures that it was written to mend."""
    problem: str | None = None
    """Why the model's reply could not be used, if it could not."""

    @property
    def text(self) -> str:
        return self.proposal.improved_prompt.strip()

    def logged(
        self, stage: Stage, reason: str, *, kept: bool = False, gain: float | None = None, rows: int = 0
    ) -> Attempt:
        written = {"iteration": self.iteration, "text": self.text, "reasoning": self.proposal.reasoning}
        return Attempt(**written, stage=stage, reason=reason, kept=kept, gain=gain, rows=rows)  # type: ignore[arg-type]


async def propose(
    client: Client, config: Config, seen: Observation, analysis: Analysis, log: Sequence[Attempt], iteration: int
) -> list[Candidate]:
    """One call for each, so that a reply which is cut off costs one candidate and not all."""
    dropped = [
        {"change": clip(rails.added(seen.prompt, attempt.text), 120), "why": attempt.reason}
        for attempt in [attempt for attempt in log if attempt.text and not attempt.kept][-REMEMBERED:]
    ]

    async def one(slot: int) -> Candidate:
        plenty = len(seen.failures) > SAMPLES_EACH
        shown = [*seen.failures[slot * SAMPLES_EACH :], *seen.failures][:SAMPLES_EACH] if plenty else seen.failures
        parts = message(
            prompt=seen.prompt,
            locked=seen.locked,
            objective=seen.objective,
            analysis=analysis.model_dump(exclude_defaults=True),
            failures=[sample.shown() for sample in shown],
            dropped_before=dropped,
            attempt=f"{iteration}.{slot + 1}",
            strategy=STRATEGIES[((iteration - 1) * config.candidates + slot) % len(STRATEGIES)],
            limits=rails.limits(seen.prompt, config),
        )
        room = 300 + 3 * estimate_tokens(seen.prompt)
        try:
            request = Request(instructions("optimiser"), parts, role="optimiser", max_tokens=room)
            return Candidate(iteration, await client.structured(request, Proposal), shown)
        except UnusableReplyError as error:
            problem = "The reply was cut off." if error.cut_off else "The reply was not a proposal."
            return Candidate(iteration, Proposal(improved_prompt=""), shown, problem)

    return await each(range(config.candidates), one, config.candidates)
