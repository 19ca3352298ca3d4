"""The agent that runs the whole loop."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from afterwit.core.attempts import Attempt
from afterwit.models import BudgetError
from afterwit.optimization import online, rails
from afterwit.optimization.backend import READS, WRITES
from afterwit.optimization.evidence import Observation
from afterwit.optimization.loop import Loop
from afterwit.optimization.online import Clock, Decision, OnlineConfig, OnlineLab, Verdict
from afterwit.research.agents import (
    UNEARNED,
    Agent,
    AgentResult,
    ExperimentManagerAgent,
    PromptAnalyzerAgent,
    PromptOptimizerAgent,
)
from afterwit.research.session import Session


@dataclass(frozen=True, slots=True)
class Research:
    verdict: Verdict
    candidate: str | None
    """The last winner, or else the last candidate that was tried. None if nothing passed the rails."""
    original: str
    live: str
    decisions: Sequence[Decision]
    attempts: Sequence[Attempt]


class AutoResearcherAgent(Agent[Research]):
    """From run to run, one object remembers what it tried on each prompt, and when."""

    required_tools = (*READS, *WRITES)

    def __init__(self, config: OnlineConfig | None = None, *, clock: Clock | None = None) -> None:
        super().__init__(config, clock=clock)
        self.analyzer = PromptAnalyzerAgent(self.config, clock=clock)
        self.optimizer = PromptOptimizerAgent(self.config, clock=clock)
        self.experiment_manager = ExperimentManagerAgent(self.config, clock=clock)
        self._changed_at: dict[str, float | None] = {}
        self._tried: defaultdict[str, list[Attempt]] = defaultdict(list)

    def check_safety_rails(self, original_prompt: str, proposed_prompt: str, iteration: int = 1) -> dict[str, Any]:
        """What the loop checks in every proposal."""
        seen = Observation(prompt=original_prompt, locked=self.config.locked)
        checked = rails.check(seen, proposed_prompt, iteration, self.config)
        return {"safe": checked.safe, "checks": checked.checks, "similarity": checked.similarity}

    async def _work(self, session: Session) -> AgentResult[Research]:
        backend, error = session.backend, None
        original = (await backend.served()).text
        look = partial(online.observe, backend, self.config, session.objective)
        before = sum(attempt.stage == "experiment" for attempt in self._tried[backend.slug])

        async def deploy(text: str, attempt: int) -> Decision:
            return await self.experiment_manager.experiment(session, text, before + attempt)

        lab = OnlineLab(look, deploy, self.config, self.clock, self._changed_at.get(backend.slug))
        analyse, propose = partial(self.analyzer.analyse, session), partial(self.optimizer.propose, session)
        loop = Loop(self.config, analyse, propose, lab, self._tried[backend.slug])
        try:
            await loop.run()
        except BudgetError as spent:
            error = str(spent)
        finally:
            self._changed_at[backend.slug] = lab.changed_at
            self._tried[backend.slug] += loop.log
        found = Research("unproven", None, original, (await backend.served()).text, lab.decisions, loop.log)
        lines = [f"Iteration {item.iteration}, {item.stage}: {item.reason}" for item in loop.log]
        if best := sorted(lab.decisions, key=lambda decision: decision.verdict == "better")[-1:]:
            found = replace(found, verdict=best[0].verdict, candidate=best[0].candidate)
            lines.append(f"The candidate is {found.verdict}: {found.candidate}")
            error = UNEARNED if lab.decisions[-1].unearned else error
        if found.verdict == "better" and found.live.strip() != found.candidate:
            lines.append("Your backend does not serve it, and no tool promotes a version: promote it yourself.")
        lines += [lab.note, f"Live now{', as before' * (found.live == original)}: {found.live}"]
        return AgentResult(found, "\n".join(filter(None, lines)), error)
