"""The loop: analyse, propose, validate, try, decide, repeat. Models propose, and code decides."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from afterwit.core.attempts import Attempt
from afterwit.core.text import digest
from afterwit.models import UnusableReplyError
from afterwit.optimization import rails
from afterwit.optimization.analyser import Analysis
from afterwit.optimization.config import Config
from afterwit.optimization.evidence import Observation
from afterwit.optimization.optimiser import Candidate

Propose = Callable[[Observation, Analysis, Sequence[Attempt], int], Awaitable[Sequence[Candidate]]]


class Lab(Protocol):
    """Where candidates are tried: on rows offline, or on the users of a caller's own backend."""

    async def observe(self) -> Observation | None:
        """The prompt to improve next, or None when the search should end."""

    async def trial(self, candidates: Sequence[Candidate]) -> Sequence[Attempt]:
        """Say of each candidate whether it is kept, and why. There may be none."""


@dataclass(frozen=True, slots=True)
class Loop:
    config: Config
    analyse: Callable[[Observation], Awaitable[Analysis]]
    propose: Propose
    lab: Lab
    earlier: Sequence[Attempt] = ()
    """What earlier runs tried."""
    on_log: Callable[[Sequence[Attempt]], None] = lambda log: None
    log: list[Attempt] = field(default_factory=list)

    async def run(self) -> None:
        for iteration in range(1, self.config.max_iterations + 1):
            seen = await self.lab.observe()
            if seen is None:
                return
            try:
                analysis = await self.analyse(seen)
            except UnusableReplyError:
                analysis = Analysis()  # the optimiser still sees the failures themselves
            candidates = await self.propose(seen, analysis, [*self.earlier, *self.log], iteration)
            self.record(await self.lab.trial(self._validated(seen, candidates)))

    def record(self, attempts: Sequence[Attempt]) -> None:
        self.log.extend(attempts)
        self.on_log(self.log)

    def _validated(self, seen: Observation, candidates: Sequence[Candidate]) -> list[Candidate]:
        # What a rail refused under other settings, or a test left undecided, may be tried again in a later run.
        lost = [item for item in self.earlier if item.stage in ("screen", "race") and not item.kept]
        lost += [item for item in self.earlier if (item.gain or 0) < 0]
        tried = {digest(item.text.split()) for item in (*lost, *self.log) if item.stage not in ("proposal", "rails")}
        valid = []
        for candidate in candidates:
            if candidate.problem:
                self.record([candidate.logged("proposal", candidate.problem)])
            elif not (checked := rails.check(seen, candidate.text, candidate.iteration, self.config)).safe:
                self.record([candidate.logged("rails", checked.reason)])
            elif (key := digest(candidate.text.split())) in tried:
                self.record([candidate.logged("rails", "It repeats another candidate.")])
            else:
                tried.add(key)
                valid.append(candidate)
        return valid
