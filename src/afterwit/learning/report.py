"""Scores with their uncertainty, beside what no model at all would get."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

from afterwit.core.cases import Case
from afterwit.core.text import clip
from afterwit.learning.results import Answer, Result
from afterwit.learning.scoring import Agent, Scorer, each, require_enough
from afterwit.recall import Allowance, Context, Index
from afterwit.stats import Estimate, PairedTest, estimate, estimate_gain

MISTAKES_SHOWN = 5


@dataclass(frozen=True, slots=True)
class Mistake:
    expected: str | None
    answered: str
    count: int
    input: str
    """One of the inputs that it was made on."""
    comment: str


@dataclass(frozen=True, slots=True)
class Scores:
    """How one playbook did. The mean is over `score.count` rows: those with an error have no score."""

    score: Estimate
    errors: int
    from_examples: int
    """Answers that the examples decided, and not the model."""
    model_alone: float
    """The mean had the model's own answer stood on every row."""
    nearest_example: float | None
    commonest_answer: float | None
    mistakes: tuple[Mistake, ...]

    def to_dict(self) -> dict[str, Any]:
        return {
            "rows": self.score.count,
            "score": self.score.mean,
            "interval": [self.score.low, self.score.high],
        } | {name: value for name, value in asdict(self).items() if name != "score"}


@dataclass(frozen=True, slots=True)
class Comparison:
    """Two playbooks on the same rows."""

    before: Estimate
    after: Scores
    gain: Estimate
    fixed: int
    broken: int
    verdict: str

    def to_dict(self) -> dict[str, Any]:
        after = self.after.to_dict()
        return {
            "rows": after.pop("rows"),
            "before": self.before.mean,
            "after": after.pop("score"),
            "gain": self.gain.mean,
            "before_interval": [self.before.low, self.before.high],
            "after_interval": after.pop("interval"),
            "gain_interval": [self.gain.low, self.gain.high],
            "fixed": self.fixed,
            "broken": self.broken,
        } | after


async def compare(scorer: Scorer, before: Index, after: Index, rows: Sequence[Case], known: Index) -> Comparison:
    """`known` holds the training rows as examples, for the two baselines."""
    ordered = sorted(rows, key=lambda case: case.id)  # a file sorted by label would bias an early decision
    sides = [(before, "Testing before"), (after, "Testing after")]
    together = 2 * len(rows) <= scorer.at_once
    old, new = await each(sides, lambda side: scorer.run(side[0], ordered, side[1]), 2 if together else 1)
    require_enough([*old, *new], len(rows), "test")
    new = [replace(b, score=None, error=a.error) if a.error else b for a, b in zip(old, new, strict=True)]
    pairs = [(b.score, a.score or 0) for a, b in zip(old, new, strict=True) if b.score is not None]
    test = PairedTest()
    for candidate, baseline in pairs:
        test.add(candidate=candidate, baseline=baseline)
    gain = estimate_gain([pair[0] for pair in pairs], [pair[1] for pair in pairs])
    borne_out = (test.verdict, gain.mean > 0) in (("better", True), ("worse", False))
    return Comparison(
        estimate([pair[1] for pair in pairs]),
        await summarise(scorer, new, known),
        gain,
        fixed=sum(candidate > baseline for candidate, baseline in pairs),
        broken=sum(candidate < baseline for candidate, baseline in pairs),
        verdict=test.verdict if borne_out else "unproven",
    )


async def summarise(scorer: Scorer, results: Sequence[Result], known: Index) -> Scores:
    scored = [result for result in results if result.score is not None]
    cases = [result.case for result in scored]
    answers = {result.case.input: result.answer for result in scored if result.answer}
    counts = Counter(known.lessons[row].answer or "" for row in known.examples)

    async def own(text: str, context: Context) -> Answer:
        return Answer(answers[text].overruled or answers[text].text)

    async def nearest(text: str, context: Context) -> Answer:
        return Answer(context.nearest_example.answer or "" if context.nearest_example else "")

    async def commonest(text: str, context: Context) -> Answer:
        return Answer(max(sorted(counts), key=counts.__getitem__))

    async def mean(agent: Agent, playbook: Index) -> float | None:
        copier = replace(scorer, agent=agent, allowance=Allowance(0, 0, 1), labelled=False)
        copied = await each(cases, partial(copier.one, playbook, unseen=True), scorer.at_once)
        scores = [result.score for result in copied if result.score is not None]
        return sum(scores) / len(scores) if scores else None

    score = estimate([result.score or 0 for result in scored])
    decided = sum(answer.from_examples for answer in answers.values())
    nothing = Index(known.embedder)
    return Scores(
        score,
        errors=len(results) - len(scored),
        from_examples=decided,
        model_alone=(await mean(own, nothing) or 0.0) if decided else score.mean,
        nearest_example=await mean(nearest, known) if counts else None,
        commonest_answer=await mean(commonest, nothing) if max(counts.values(), default=0) > 1 else None,
        mistakes=_commonest_mistakes(scored),
    )


def _commonest_mistakes(results: Sequence[Result]) -> tuple[Mistake, ...]:
    failed = [result for result in results if result.failed]
    first = {(result.case.expected, result.output): result for result in reversed(failed)}
    counts = Counter((result.case.expected, result.output) for result in failed)
    return tuple(
        Mistake(
            expected and clip(expected, 60),
            clip(output, 60),
            count,
            clip(first[expected, output].case.input, 60),
            clip(first[expected, output].comment, 60),
        )
        for (expected, output), count in counts.most_common(MISTAKES_SHOWN)
    )
