"""The part of a playbook that goes into one prompt, within a token allowance however large the playbook."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from afterwit.core.cases import Case
from afterwit.core.lessons import Lesson
from afterwit.core.text import clip, estimate_tokens
from afterwit.recall import neighbours, ranking
from afterwit.recall.index import Index, Match, best
from afterwit.recall.lexicon import Floats, Rows

FRAME_TOKENS = 8
LEAST_EXCERPT_TOKENS = 20
APPLIES_FROM = 0.3


@dataclass(frozen=True, slots=True)
class Allowance:
    rule_tokens: int = 2_000
    example_tokens: int = 1_500
    examples: int = 6
    long_shots: bool = True
    """Whether to show examples of unlikely labels too. A large model gains by the contrast; a small one is misled."""


@dataclass(frozen=True, slots=True)
class Context:
    standing: tuple[Lesson, ...] = ()
    """Rules that every input gets. They go first, where a provider can cache them."""
    retrieved: tuple[Lesson, ...] = ()
    """Rules chosen for this input, when not all fit."""
    omitted: int = 0
    """Rules that did not fit."""
    examples: tuple[Lesson, ...] = ()
    """The most telling one last, next to the question."""
    support: Mapping[str, float] = field(default_factory=dict)
    """For a task with labels: the likeliest, strongest first, by the vote of the nearest examples."""
    nearest_rule: Lesson | None = None
    """The served rule that is most about this input, if any is."""
    nearest_example: Lesson | None = None

    @property
    def lessons(self) -> tuple[Lesson, ...]:
        return self.standing + self.retrieved + self.examples

    @property
    def text(self) -> str:
        return render(self.lessons)


def render(lessons: Iterable[Lesson]) -> str:
    """Text to put in a prompt. It holds no counters or times, which would defeat a provider's cache."""
    rules, examples = [], []
    for lesson in lessons:
        if lesson.answer is None:
            rules.append("- " + lesson.content.replace("\n", "\n  "))
        else:
            examples.append(f"Input: {lesson.content}\nAnswer: {lesson.answer}")
    blocks = ["Rules:\n" + "\n".join(rules)] if rules else []
    blocks += ["Solved cases:\n" + "\n\n".join(examples)] if examples else []
    return "\n\n".join(blocks)


def select(index: Index, query: str, allowance: Allowance, *, labelled: bool, unseen: bool = False) -> Context:
    """With `unseen`, the query's own example is left out, so that a score cannot come from copying it."""
    if not len(index):
        return Context()
    own = index.row_with_key(Case(query).id) if unseen else None
    vector = index.vectors[own] if own is not None and index.lessons[own].content == query else None
    match = index.match(query, vector)
    rows = index.examples[index.examples != own] if unseen else index.examples
    context = _with_rules(index, match, allowance.rule_tokens)
    if not len(rows) or not allowance.examples:
        return context
    relevance = match.likeness
    context = replace(context, nearest_example=index.lessons[int(best(match.meaning, rows, 1)[0])])
    if labelled:
        support = neighbours.vote(index, relevance, rows)
        answers = list(support)[: neighbours.MOST_ANSWERS] if allowance.long_shots else neighbours.contenders(support)
        chosen = neighbours.for_answers(index, relevance, rows, answers, allowance.examples)
        context = replace(context, support=dict(list(support.items())[: max(2, len(answers))]))
    else:
        chosen = [int(row) for row in best(relevance, rows, allowance.examples)]
    fitted = _excerpts([index.lessons[row] for row in chosen], allowance.example_tokens)
    return replace(context, examples=tuple(reversed(fitted)))


def fitting(index: Index, scores: Floats, rows: Rows, tokens: int) -> list[int]:
    """The best of `rows` that fit in `tokens`, best first. A lesson is sent whole or not at all."""
    sizes = index.traits["tokens"]
    rows = rows[sizes[rows] <= tokens]
    chosen = []
    for row in best(scores, rows, tokens // 3 + 1):
        if sizes[row] <= tokens:
            tokens -= int(sizes[row])
            chosen.append(int(row))
    return chosen


def _with_rules(index: Index, match: Match, tokens: int) -> Context:
    sizes, rules, relevance = index.traits["tokens"], index.rules, match.relevance
    all_fit = sizes[rules].sum() <= tokens
    ranked = relevance if all_fit else relevance + ranking.learned(index, match)[0]
    pinned = rules[index.traits["pinned"][rules]]
    if all_fit:
        standing, retrieved = rules, []
    elif (spare := tokens - int(sizes[pinned].sum())) >= 0:
        standing, retrieved = pinned, fitting(index, ranked, np.setdiff1d(rules, pinned), spare)
    else:
        standing, retrieved = pinned[:0], fitting(index, ranked, pinned, tokens)
    served = np.concatenate([standing, np.array(retrieved, np.int64)])
    nearest = [row for row in best(relevance, served, 1) if relevance[row] >= APPLIES_FROM]
    return Context(
        standing=tuple(index.lessons[row] for row in standing),
        retrieved=tuple(index.lessons[row] for row in retrieved),
        omitted=len(rules) - len(served),
        nearest_rule=index.lessons[nearest[0]] if nearest else None,
    )


def _excerpts(examples: list[Lesson], tokens: int) -> list[Lesson]:
    """Long inputs are shortened to a fair share. An answer never is: the model would learn to stop short."""
    fitted = []
    for position, example in enumerate(examples):
        fixed = estimate_tokens(example.answer or "") + FRAME_TOKENS
        room = max(tokens // (len(examples) - position) - fixed, LEAST_EXCERPT_TOKENS)
        content = clip(example.content, room)
        if (size := fixed + estimate_tokens(content)) <= tokens:
            tokens -= size
            fitted.append(replace(example, content=content))
    return fitted
