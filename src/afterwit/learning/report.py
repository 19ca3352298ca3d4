"""Scores with their uncertainty, beside what no model at all would get."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import chain
from typing import Any

from afterwit.core.cases import Case
from afterwit.core.text import clip
from afterwit.learning.results import Answer, Result
from afterwit.learning.scoring import Scorer, each, require_enough
from afterwit.recall import Allowance, Context, Index, select
from afterwit.stats import Estimate, PairedTest, estimate, estimate_gain

MISTAKES_SHOWN = 5
CHANGES_KEPT = 200
"""Of the fixed rows, and as many of the broken."""
CHANGE_TOKENS = 300
VERDICTS = {
    "better": "Better: the gain is too large to be chance.",
    "worse": "Worse on the test rows, although held-out rows let it through. `afterwit rollback` undoes it.",
    "unproven": "Unproven: the lessons are live, but these rows do not show that they help.",
    "unchanged": "Unchanged: nothing new went live.",
    "unfinished": "UNFINISHED: a limit stopped the run, so there is no score.",
}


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
class Changed:
    """A row whose score rose or fell, with what each playbook answered."""

    input: str
    expected: str
    before: str
    after: str
    fixed: bool


@dataclass(frozen=True, slots=True)
class Comparison:
    """Two playbooks on the same rows."""

    before: Estimate
    after: Scores
    gain: Estimate
    fixed: int
    broken: int
    verdict: str
    changed: tuple[Changed, ...] = ()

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
    old, new = await each(sides, lambda side: scorer.answer(side[0], ordered, side[1]), 2 if together else 1)
    both = await scorer.score([*old, *new], ahead=list(chain(*_baselines(new, known).values())))
    require_enough(both, len(rows), "test")
    old, new = both[: len(rows)], both[len(rows) :]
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
        changed=_changed(old, new),
    )


def _changed(old: Sequence[Result], new: Sequence[Result]) -> tuple[Changed, ...]:
    """The broken rows first."""
    cut, sides = partial(clip, tokens=CHANGE_TOKENS), (list[Changed](), list[Changed]())
    for a, b in zip(old, new, strict=True):
        if b.score is not None and b.score != a.score:
            fixed = b.score > (a.score or 0)
            sides[fixed].append(
                Changed(cut(a.case.input), cut(a.case.expected or ""), cut(a.output), cut(b.output), fixed)
            )
    return tuple(row for side in sides for row in side[:CHANGES_KEPT])


async def summarise(scorer: Scorer, results: Sequence[Result], known: Index) -> Scores:
    scored = [result for result in results if result.score is not None]
    baselines = _baselines(scored, known)

    async def mean(name: str) -> float | None:
        copied = await scorer.score(baselines.get(name, ()), ahead=list(chain(*baselines.values())))
        scores = [result.score for result in copied if result.score is not None]
        return sum(scores) / len(scores) if scores else None

    score = estimate([result.score or 0 for result in scored])
    return Scores(
        score,
        errors=len(results) - len(scored),
        from_examples=sum(result.answer.from_examples for result in scored if result.answer),
        model_alone=(await mean("own") or 0.0) if "own" in baselines else score.mean,
        nearest_example=await mean("nearest"),
        commonest_answer=await mean("commonest"),
        mistakes=_commonest_mistakes(scored),
    )


def _baselines(results: Sequence[Result], known: Index) -> dict[str, list[Result]]:
    """Other answers to the same cases, which cost no call. One that would say nothing is left out."""
    answers = [(result.case, result.answer) for result in results if result.answer]
    counts = Counter(known.lessons[row].answer or "" for row in known.examples)
    texts: dict[str, list[str]] = {}
    if any(answer.from_examples for _, answer in answers):
        texts["own"] = [answer.overruled or answer.text for _, answer in answers]
    if counts:
        found = (select(known, case.input, Allowance(0, 0, 1), labelled=False, unseen=True) for case, _ in answers)
        texts["nearest"] = [(near.nearest_example and near.nearest_example.answer) or "" for near in found]
    if max(counts.values(), default=0) > 1:
        texts["commonest"] = [max(sorted(counts), key=counts.__getitem__)] * len(answers)
    return {
        name: [Result(case, Context(), Answer(text)) for (case, _), text in zip(answers, given, strict=True)]
        for name, given in texts.items()
    }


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
