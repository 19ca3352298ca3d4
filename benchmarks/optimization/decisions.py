"""Error rates and speed of the product's own decision code, in simulation, looking after every observation.

python -m benchmarks.optimization.decisions [--runs N] [CASE ...]
"""

import argparse
import asyncio
import heapq
import math
from collections import Counter, deque
from dataclasses import dataclass
from random import Random
from statistics import median

from afterwit.core.cases import Case
from afterwit.experiments import Canary, Plan
from afterwit.learning.results import Result
from afterwit.optimization.analyser import Analysis
from afterwit.optimization.bench import Bench
from afterwit.optimization.config import Config
from afterwit.optimization.evidence import Observation
from afterwit.optimization.loop import Loop
from afterwit.optimization.offline import OfflineLab
from afterwit.optimization.optimiser import Candidate, Proposal
from afterwit.optimization.proof import prove
from afterwit.stats import PairedTest, shared_alpha

NO_MARGIN = Plan(improvement_threshold=0, min_sample_size=1)
FIXED_WEIGHT = Plan(improvement_threshold=0, min_sample_size=1, ramp_after=0)


def paired(seed, gain, alpha=0.05, margin=0.0, most=1_000):
    """A fifth of the pairs are discordant."""
    draw, test = Random(seed), PairedTest(alpha, margin=margin)
    while test.verdict == "undecided" and test.pairs < most:
        luck = draw.random()
        test.add(candidate=float(not 0.1 + gain / 2 <= luck < 0.2), baseline=float(luck >= 0.1 + gain / 2))
    return test.verdict, test.pairs


@dataclass(frozen=True)
class Traffic:
    """Time is counted in episodes. The baseline succeeds 70% of the time."""

    gain: float = 0.0
    episodes: int = 3_000
    rated: float = 1.0
    delay: int = 0
    slow_failures: bool = False
    """Only the candidate's failures are late, which flatters it for as long as they are out."""
    revised: float = 0.0
    """The share of ratings that are a coin's toss at first, and are put right later."""
    returning: float = 0.0
    """The share of episodes from one of 20 regulars. Every user is then nearly always happy, or nearly never."""
    window: int = 500


def canary(seed, plan, traffic):
    draw, test = Random(seed), Canary(plan)
    units, moods, unclosed, post = {}, {}, deque(), []
    for now in range(traffic.episodes):
        user = f"regular {draw.randrange(20)}" if draw.random() < traffic.returning else str(now)
        if user not in units:
            units[user] = test.assign(seed, user)
            moods[user] = (0.97 if draw.random() < 0.7 else 0.07) if traffic.returning else 0.7
            unclosed.append((now + traffic.window, units[user]))
        treated = units[user].treated
        score = float(draw.random() < moods[user] + traffic.gain * treated)
        if draw.random() < traffic.rated:
            slow = traffic.delay * (treated and not score) if traffic.slow_failures else draw.randint(0, traffic.delay)
            heapq.heappush(post, (now + slow, now, user, score))
            if draw.random() < traffic.revised:
                heapq.heappush(post, (now - 1, now, user, float(draw.random() < 0.5)))
        while unclosed and unclosed[0][0] <= now:
            test.close(unclosed.popleft()[1])
        while post and post[0][0] <= now:
            _, episode, rater, value = heapq.heappop(post)
            test.observe(units[rater], "outcome", str(episode), value)
            if (verdict := test.finding().verdict) != "undecided":
                return verdict, now + 1
    return test.finding().verdict, traffic.episodes


def whole_run(seed, margin):
    """Every prompt is right 70% of the time, each on other rows. The search's patience is lifted to fill ten rounds."""
    config, rows = Config(improvement_threshold=margin), [Case(f"row {n}") for n in range(600)]
    start = Observation(prompt="Answer the question that follows as well as you can.")

    async def scoring(prompt, cases, stage):
        return [Result(case, score=float(Random(f"{seed}{prompt}{case.input}").random() < 0.7)) for case in cases]

    async def analyse(seen):
        lab.idle = 0
        return Analysis()

    async def propose(seen, analysis, log, iteration):
        texts = (f"{start.prompt} Take {iteration}.{slot}." for slot in range(config.candidates))
        return [Candidate(iteration, Proposal(improved_prompt=text), seen.failures[:4]) for text in texts]

    async def search():
        await Loop(config, analyse, propose, lab).run()
        if lab.leader is None:
            return "undecided", 0
        proof = await prove(
            bench, lab.best, start.prompt, rows[300:], alpha=shared_alpha(config.alpha, 1), margin=margin
        )
        return proof.verdict, proof.gain.count

    bench = Bench(scoring)
    lab = OfflineLab(bench, config, start, rows[:300])
    return asyncio.run(search())


CASES = {
    "null-paired": lambda seed: paired(seed, 0),
    "null-canary": lambda seed: canary(seed, NO_MARGIN, Traffic()),
    "null-run": lambda seed: whole_run(seed, 0),
    "null-late": lambda seed: canary(seed, NO_MARGIN, Traffic(rated=0.5, delay=400)),
    "null-slow-failures": lambda seed: canary(seed, NO_MARGIN, Traffic(delay=400, slow_failures=True)),
    "null-revised": lambda seed: canary(seed, NO_MARGIN, Traffic(delay=400, revised=0.2)),
    "null-repeat-users": lambda seed: canary(seed, NO_MARGIN, Traffic(returning=0.5)),
    "gain-paired": lambda seed: paired(seed, 0.1),
    "gain-paired-default": lambda seed: paired(seed, 0.1, shared_alpha(0.05, 1), Config().improvement_threshold),
    "loss-canary": lambda seed: canary(seed, FIXED_WEIGHT, Traffic(gain=-0.2, episodes=10_000)),
    "loss-canary-default": lambda seed: canary(seed, Plan(), Traffic(gain=-0.2, episodes=10_000)),
    "gain-canary-default": lambda seed: canary(seed, Plan(), Traffic(gain=0.1, episodes=10_000)),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--runs", type=int, default=1_000)
    parser.add_argument("--first-seed", type=int, default=10_000, help="lower seeds were used in development")
    given = parser.parse_args()
    for name in given.cases or CASES:
        results = [CASES[name](given.first_seed + run) for run in range(given.runs)]
        shares = {verdict: f"{n / given.runs:.1%}" for verdict, n in Counter(v for v, _ in results).most_common()}
        right = {"gain": "better", "loss": "worse"}.get(name.partition("-")[0])
        speed = f", median {median(n if v == right else math.inf for v, n in results):g}" if right else ""
        print(f"{name}: {shares}{speed}", flush=True)


if __name__ == "__main__":
    main()
