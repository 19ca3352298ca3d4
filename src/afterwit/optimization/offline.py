"""The lab that tries candidates on rows. Its leader is only a favourite until `proof` has tested it."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from random import Random

from afterwit.core.attempts import Attempt
from afterwit.core.cases import Case
from afterwit.core.errors import RunError
from afterwit.experiments import Metric
from afterwit.learning.scoring import require_enough
from afterwit.optimization import rails
from afterwit.optimization.bench import Bench
from afterwit.optimization.config import Config
from afterwit.optimization.evidence import SAMPLES_EACH, Observation, Sample, overview
from afterwit.optimization.merging import merge
from afterwit.optimization.optimiser import Candidate, Proposal
from afterwit.optimization.racing import BLOCK, race

SHOWINGS = 2
"""How often a failure is shown before others are sought in its place."""
PATIENCE = 3
"""Iterations in a row without a new leader, after which the search ends."""


class OfflineLab:
    """`comments` are users' own words on rows. `affordable` is asked before each iteration, once there is a lead."""

    def __init__(
        self,
        bench: Bench,
        config: Config,
        start: Observation,
        rows: Sequence[Case],
        must_pass: Sequence[Case] = (),
        comments: Mapping[str, str] | None = None,
        affordable: Callable[[], bool] = lambda: True,
    ) -> None:
        self._bench, self._config, self._start = bench, config, start
        self._rows, self._must_pass, self._comments, self._affordable = rows, must_pass, comments or {}, affordable
        self._random = Random(0)
        self._pool = [start.prompt]
        self._parent, self._seen = start.prompt, start
        self._shown: Counter[Case] = Counter()
        self._cases: dict[Sample, Case] = {}
        self.idle = 0
        self.leader: Candidate | None = None

    @property
    def best(self) -> str:
        return self.leader.text if self.leader else self._start.prompt

    async def observe(self) -> Observation | None:
        if self.idle >= PATIENCE or (self.leader and not self._affordable()):
            return None
        self._parent = self._next_parent()
        failed = await self._failures(self._parent)
        if not failed:
            return None
        self._shown.update(failed)
        self._cases = {self._sample(case): case for case in failed}
        scores = [result.score for result in self._bench.results[self._parent].values() if result.score is not None]
        metrics = {**self._start.metrics, "score on rows": overview(Metric(), len(scores), sum(scores) / len(scores))}
        self._seen = replace(self._start, prompt=self._parent, metrics=metrics, failures=list(self._cases))
        return self._seen

    async def trial(self, candidates: Sequence[Candidate]) -> list[Attempt]:
        """Candidates that each mend something are tried as one first. Only if that loses do they race apart."""
        self.idle += 1
        refusals = [await self._screen(candidate) for candidate in candidates]
        log = [attempt for attempt in refusals if attempt]
        entrants = [candidate for candidate, refusal in zip(candidates, refusals, strict=True) if not refusal]
        entrants.sort(key=lambda candidate: -self._mended(candidate))
        if joined := self._joined(entrants):
            refusal = await self._screen(joined)
            log += [refusal] if refusal else await self._race([joined])
            if self.leader is joined:
                reason = "It mended failures, and its merger with the others won."
                return [*(item.logged("screen", reason, kept=True) for item in entrants), *log]
        return log + await self._race(entrants)

    def _joined(self, entrants: Sequence[Candidate]) -> Candidate | None:
        if len(entrants) < 2:
            return None
        text, iteration = entrants[0].text, entrants[0].iteration
        for other in entrants[1:]:
            merged = merge(self._parent, text, other.text)
            text = merged if rails.check(self._seen, merged, iteration, self._config).safe else text
        if self._bench.results[text]:
            return None
        shown = list(dict.fromkeys(sample for candidate in entrants for sample in candidate.shown))
        return Candidate(iteration, Proposal(improved_prompt=text, reasoning="A merger of this round's."), shown)

    async def _race(self, candidates: Sequence[Candidate]) -> list[Attempt]:
        entrants, log = {candidate.text: candidate for candidate in candidates}, []
        leader, rows = self.best, self._rows[: self._config.race_rows]
        short = self._config.simplicity_preference
        winner, met = await race(self._bench, leader, list(entrants), rows, prefer_short=short)
        for text, candidate in entrants.items():
            lead, count = self._bench.lead(text, leader, rows[: met[text]]), met[text]
            tie_won = lead == 0 and self._bench.lead(text, leader, self._rows) > 0
            if text == winner and (lead > 0 or tie_won):
                self.leader, self.idle = candidate, 0
                kept, reason = True, "It won the race, and is the new leader."
            elif kept := lead >= 0 and self._beats(text, leader) > 0:
                reason = "It lost the race, but is best on some rows, so it may be a parent."
            else:
                reason = f"It did not win the race, and stopped after {count} rows."
            self._pool += [text] * kept
            log.append(candidate.logged("race", reason, kept=kept, gain=lead / max(1, count), rows=count))
        return log

    def _next_parent(self) -> str:
        """The leader, or when that has stalled, a prompt drawn by how many rows it is better on (as in GEPA)."""
        weights = [self._beats(text, self.best) for text in self._pool]
        return self._random.choices(self._pool, weights)[0] if self.idle % 2 and any(weights) else self.best

    def _beats(self, text: str, other: str) -> int:
        return sum(ours > theirs for ours, theirs in self._bench.pairs(text, other, self._rows))

    async def _failures(self, prompt: str) -> list[Case]:
        """Those shown least often first. Rows are scored only until there are enough new ones."""
        wanted, results = SAMPLES_EACH * self._config.candidates, self._bench.results[prompt]
        await self._bench.run([prompt], self._must_pass, "Finding failures")
        fresh = [case for case in self._rows if case not in results][: 2 * self._config.race_rows]
        for start in range(0, len(fresh), BLOCK):
            if sum(result.failed and self._shown[case] < SHOWINGS for case, result in results.items()) >= wanted:
                break
            await self._bench.run([prompt], fresh[start : start + BLOCK], "Finding failures")
        require_enough(list(results.values()), len(results), "study")
        failed = [case for case, result in results.items() if result.failed]
        failed.sort(key=lambda case: (case not in self._must_pass, self._shown[case], results[case].score))
        return failed[:wanted]

    def _sample(self, case: Case) -> Sample:
        result = self._bench.results[self._parent][case]
        comment = " ".join(filter(None, (result.comment, self._comments.get(case.id))))
        return Sample(case.input, result.output, case.expected or "", comment)

    def _mended(self, candidate: Candidate) -> float:
        return self._bench.lead(candidate.text, self._parent, [self._cases[sample] for sample in candidate.shown])

    async def _screen(self, candidate: Candidate) -> Attempt | None:
        """The cheap checks: it must do better where it was meant to, and pass every must-pass case."""
        await self._bench.run([candidate.text], [self._cases[sample] for sample in candidate.shown], "Screening")
        if self._mended(candidate) <= 0:
            return candidate.logged("screen", "It did no better on the failures that it was written for.")
        await self._bench.run([candidate.text], self._must_pass, "Screening")
        results = [self._bench.results[candidate.text][case] for case in self._must_pass]
        if errors := [result.error for result in results if result.error]:
            raise RunError(f"A must-pass case could not be scored, so the run stopped: {errors[-1]}")
        if missed := [str(number) for number, result in enumerate(results, 1) if result.failed]:
            return candidate.logged("must-pass", f"It fails must-pass case {', '.join(missed)}.")
        return None
