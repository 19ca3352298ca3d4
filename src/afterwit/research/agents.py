"""The three agents that the orchestrator calls. Each can also be run alone."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Generic, TypeVar

from afterwit.core.attempts import Attempt
from afterwit.core.errors import InputError
from afterwit.models import Model
from afterwit.optimization import analyser, online, optimiser, rails
from afterwit.optimization.analyser import Analysis
from afterwit.optimization.backend import READS, WRITES
from afterwit.optimization.evidence import Observation
from afterwit.optimization.online import Clock, Decision, OnlineConfig
from afterwit.optimization.optimiser import Candidate, Proposal
from afterwit.project.twins import blocking
from afterwit.research.session import LLMConfig, Session, Tools, open_session

Output = TypeVar("Output")
UNEARNED = "The candidate has not won, and is live because rollback_on_regression is off."


@dataclass(frozen=True)
class AgentResult(Generic[Output]):
    output: Output
    content: str
    error: str | None = None
    tool_calls_made: int = 0
    metadata: Mapping[str, Any] = field(default_factory=dict)

    @property
    def success(self) -> bool:
        """The run ended in a sound state. Whether anything was gained is in `output`."""
        return self.error is None


class Agent(ABC, Generic[Output]):
    required_tools: ClassVar[tuple[str, ...]]

    def __init__(self, config: OnlineConfig | None = None, *, clock: Clock | None = None) -> None:
        self.config, self.clock = config or OnlineConfig(), clock or Clock()

    async def run(
        self,
        input: str,
        llm_config: LLMConfig | Model | None = None,
        tools: Tools = (),
        context: Mapping[str, Any] | None = None,
    ) -> AgentResult[Output]:
        """`input` says what to aim for, and names the prompt in quotes unless `context["slug"]` does."""
        llm = llm_config if isinstance(llm_config, LLMConfig) else LLMConfig(model=llm_config)
        seconds = self.config.tool_timeout_seconds
        async with open_session(input, llm, tools, context or {}, self.required_tools, seconds) as session:
            if set(WRITES) <= set(self.required_tools):
                await online.recover(session.backend, self.config)
            result = await self._work(session)
        usage = {"usage": session.meter.usage.to_dict()}
        return replace(result, tool_calls_made=len(session.tool_calls), metadata=usage)

    def run_sync(self, *arguments: Any, **options: Any) -> AgentResult[Output]:
        return blocking(self.run)(*arguments, **options)

    @abstractmethod
    async def _work(self, session: Session) -> AgentResult[Output]: ...


class PromptAnalyzerAgent(Agent[Analysis]):
    required_tools = READS

    async def analyse(self, session: Session, seen: Observation) -> Analysis:
        return await analyser.analyse(session.client, seen)

    async def _work(self, session: Session) -> AgentResult[Analysis]:
        analysis = await self.analyse(session, await online.observe(session.backend, self.config, session.objective))
        return AgentResult(analysis, analysis.model_dump_json())


class PromptOptimizerAgent(Agent[list[Proposal]]):
    """Alone, it gives the proposals that pass the rails, and changes nothing."""

    required_tools = ("get_prompt",)

    async def propose(
        self, session: Session, seen: Observation, analysis: Analysis, log: Sequence[Attempt], iteration: int
    ) -> list[Candidate]:
        return await optimiser.propose(session.client, self.config, seen, analysis, log, iteration)

    async def _work(self, session: Session) -> AgentResult[list[Proposal]]:
        seen = online.bare(await session.backend.served(), self.config, session.objective)
        candidates = await self.propose(session, seen, Analysis(), (), 1)
        safe = {item.text: item.proposal for item in candidates if rails.check(seen, item.text, 1, self.config).safe}
        return AgentResult(list(safe.values()), "\n\n".join(safe) or "No proposal passed the rails.")


class ExperimentManagerAgent(Agent[Decision]):
    """It calls no model. Alone, it tries `context["candidate"]`."""

    required_tools = ("get_prompt", "get_metrics", *WRITES)

    async def experiment(self, session: Session, text: str, attempt: int) -> Decision:
        return await online.experiment(session.backend, self.config, text, attempt, self.clock)

    async def _work(self, session: Session) -> AgentResult[Decision]:
        if not (text := str(session.context.get("candidate") or "").strip()):
            raise InputError("Give the text to try as context={'candidate': ...}.")
        seen = online.bare(await session.backend.served(), self.config, session.objective)
        if not (checked := rails.check(seen, text, 1, self.config)).safe:
            raise InputError(f"The candidate was not deployed. {checked.reason}")
        decision = await self.experiment(session, text, 1)
        return AgentResult(decision, decision.reason, UNEARNED if decision.unearned else None)
