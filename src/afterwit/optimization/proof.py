"""The test that decides: the leader against the live prompt, on rows that no proposer has seen."""

from collections.abc import Sequence
from dataclasses import dataclass

from afterwit.core.cases import Case
from afterwit.learning.scoring import require_enough
from afterwit.optimization.bench import Bench
from afterwit.optimization.racing import BLOCK
from afterwit.stats import Estimate, PairedTest, Verdict, estimate, estimate_gain

MOST_ROWS = 1_000


@dataclass(frozen=True, slots=True)
class Proof:
    verdict: Verdict
    alpha: float
    before: Estimate
    after: Estimate
    gain: Estimate
    """The test stops as soon as it can, which tends to flatter a winner."""

    @property
    def reason(self) -> str:
        found = f"{self.after.mean:.0%} against {self.before.mean:.0%} on {self.gain.count:,} rows that no proposer saw"
        if self.verdict == "undecided":
            return f"No gain is proven: it scored {found}."
        return f"It is {self.verdict} than the live version: {found}."


def is_held_out(case: Case) -> bool:
    """Half of all inputs, by their hash alone: so a row stays unseen in every run, however the table grows."""
    return int(case.id, 16) % 2 == 1


async def prove(bench: Bench, candidate: str, live: str, rows: Sequence[Case], *, alpha: float, margin: float) -> Proof:
    test, rows = PairedTest(alpha, margin=margin), rows[:MOST_ROWS]
    used: list[Case] = []
    while test.verdict == "undecided" and (block := rows[len(used) : len(used) + BLOCK]):
        await bench.run([candidate, live], block, "Proving")
        used += block
        for ours, theirs in bench.pairs(candidate, live, block):
            test.add(candidate=ours, baseline=theirs)
    require_enough([bench.results[text][case] for text in (candidate, live) for case in used], len(used), "held-out")
    after, before = zip(*bench.pairs(candidate, live, used), strict=True)
    return Proof(test.verdict, alpha, estimate(before), estimate(after), estimate_gain(after, before))
