"""Recording how an episode went: its output, its feedback, and what follows for its lessons."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any

from afterwit.core import ids
from afterwit.core.calls import outage_in
from afterwit.core.credit import SUCCESS_FROM, Credit, earned
from afterwit.core.episodes import OUTCOME, VOTE, Episode, Feedback, Output, kept_key
from afterwit.core.errors import InputError, NotFoundError
from afterwit.core.injection import without_injected
from afterwit.core.lessons import EXAMPLES_SECTION, Change, Lesson
from afterwit.core.text import MAX_NAME_LENGTH, is_name
from afterwit.core.words import identifiers
from afterwit.redaction import Redactor
from afterwit.store import Transaction, episodes, feedback, lessons, playbook, projects
from afterwit.store.experiments import PLAYBOOK
from afterwit.workflows.experiments import trials
from afterwit.workflows.experiments.impact import retire_if_due
from afterwit.workflows.memory.retiring import retire_harmful
from afterwit.workflows.playbook import trust
from afterwit.workflows.workspace import Workspace

MOST_APPLIED = 20
"""A longer list says no more than "everything shown", and earns the cold tier."""
MOST_BYTES = 16 * 2**20
_HARMS = ("n_hot_neg", "n_warm_neg")


@dataclass(frozen=True, slots=True, kw_only=True)
class Outcome:
    """What a caller reports. What it leaves out stays as an earlier report with the same key had it."""

    score: float | None = None
    output: str | None = None
    comment: str = ""
    steps: Sequence[Any] = ()
    applied: Sequence[str] | None = None
    helpful: Sequence[str] = ()
    harmful: Sequence[str] = ()
    shown: Sequence[str] = ()
    """Lessons that reached the agent in other ways than this episode's own search."""
    key: str = OUTCOME
    details: Mapping[str, Any] = field(default_factory=dict)
    example: bool = False
    user: str | None = None

    def cleaned(self, redact: Redactor) -> "Outcome":
        self._check()
        try:
            text = json.dumps([self.output, self.comment, self.steps, self.details], default=str)
            if len(text) > MOST_BYTES:
                raise InputError(f"An outcome may take {MOST_BYTES >> 20} MiB as JSON, and this takes more.")
            plain = without_injected(json.loads(text, parse_constant=str))
        except InputError:
            raise
        except (TypeError, ValueError, RecursionError) as error:
            raise InputError(f"The outcome cannot be stored as JSON: {error}.") from None
        output, comment, steps, details = redact.deep(plain)
        return replace(
            self,
            score=float(self.score) if isinstance(self.score, Real) else self.score,
            output=output if output is None or isinstance(output, str) else json.dumps(output, ensure_ascii=False),
            comment=str(comment or ""),
            steps=steps if isinstance(steps, list) else [steps] if steps else [],
            details=details,
            key=kept_key(self.key, redact),
        )

    def _check(self) -> None:
        for name in ("applied", "helpful", "harmful"):
            given = getattr(self, name) or ()
            if isinstance(given, str) or not (isinstance(given, Collection) and all(isinstance(i, str) for i in given)):
                raise InputError(f"Give `{name}` as a list of lesson ids.")
        if both := set(self.helpful) & set(self.harmful):
            raise InputError(f"The lesson '{min(both)}' cannot be voted both helpful and harmful.")
        if not is_name(self.key):
            raise InputError(f"Feedback needs a key of 1 to {MAX_NAME_LENGTH} printable characters.")


@dataclass(frozen=True, slots=True)
class Recorded:
    episode: str
    repeated: bool
    """The same had been reported before, so nothing changed."""
    tiers: Mapping[str, str]
    """For each lesson that the episode credits: hot, warm or cold."""
    reward_change: float
    retired: Sequence[Lesson] = ()
    queued: bool = False
    """It waits on this machine for the server."""


def score_of(success: bool | None, score: float | None) -> float | None:
    if success is not None and score is not None:
        raise InputError("Give either success or a score, not both.")
    if not (success is None or success in (True, False)):
        raise InputError(f"Success is true or false, not {success!r}.")
    return score if success is None else float(success)


def record(workspace: Workspace, episode_id: str, outcome: Outcome) -> Recorded:
    outcome = outcome.cleaned(workspace.redactor(traffic=True))
    before = workspace.state().feedback_clock
    with workspace.write_with_spool() as tx:
        recorded = record_within(tx, require(tx, episode_id), outcome)
    retired = retire_if_due(workspace, before)
    return replace(recorded, retired=(*recorded.retired, *retired)) if retired else recorded


def require(tx: Transaction, episode_id: str) -> Episode:
    for episode in episodes.get(tx, [str(episode_id)]):
        return episode
    raise NotFoundError(f"This project has no episode '{episode_id}'. Use the id that recall or search gave.")


def record_within(tx: Transaction, episode: Episode, outcome: Outcome) -> Recorded:
    """`outcome` must be cleaned. A task that searched several times has one outcome, kept on its first search."""
    held = episodes.latest_outputs(tx, [episode.id]).get(episode.id, Output(episode=episode.id))
    if held.part_of:
        return record_within(tx, require(tx, held.part_of), outcome)
    output = replace(
        held,
        text=held.text if outcome.output is None else outcome.output,
        steps=outcome.steps or held.steps,
        details={**held.details, **outcome.details},
        user=outcome.user or held.user,
    )
    if output != held:
        episodes.append_outputs(tx, [output])
    earlier = feedback.given(tx, [episode.id])[episode.id]
    last = {item.key: item for item in earlier}.get(outcome.key, Feedback(episode=episode.id, key=outcome.key))
    outcome = _without_withheld(tx, episode, outcome, last)
    said = _feedback(tx, episode, outcome, last, output.steps)
    news = [*_votes(episode, outcome), *([said] if said != last else [])]
    fresh = feedback.append(tx, news) if news else []
    if fresh and projects.state(tx).experiment:  # a search only reads, so a verdict must be reached here
        trials.current(tx, PLAYBOOK, ids.now())
    served = [serving.lesson for serving in episode.served]
    before, after = earned(served, earlier), earned(served, [*earlier, *fresh])
    if outcome.example or (earlier and outcome.key == OUTCOME):
        _keep_example(tx, episode, output, good=(said.score or 0) >= SUCCESS_FROM, wanted=outcome.example)
    return Recorded(
        episode.id,
        repeated=not fresh and output == held,
        tiers={lesson: counter.split("_")[1] for lesson, counter in after.items()},
        reward_change=round(_worth(after) - _worth(before), 6),
        retired=retire_harmful(tx, [key for key, counter in after.items() if fresh and counter in _HARMS]),
    )


def _without_withheld(tx: Transaction, episode: Episode, outcome: Outcome, last: Feedback) -> Outcome:
    """The agent never saw a withheld lesson, so it earns nothing, whatever the report claims."""
    seen = {*(serving.lesson for serving in episode.served), *last.shown, *outcome.shown}
    if not (claimed := {*(outcome.applied or ()), *outcome.helpful, *outcome.harmful} - seen):
        return outcome
    draws = episodes.held_out(tx, [episode.id, *episodes.parts(tx, [episode.id])])
    unseen = {key for holdout in draws.values() for key in holdout.withheld & claimed}
    named = {name: getattr(outcome, name) for name in ("applied", "helpful", "harmful")}
    kept: dict[str, Any] = {name: keys and [key for key in keys if key not in unseen] for name, keys in named.items()}
    return replace(outcome, **kept)


def _keep_example(tx: Transaction, episode: Episode, output: Output, *, good: bool, wanted: bool) -> None:
    """A worked example follows its episode: it is retired if the success is taken back."""
    key, task = ids.lesson_id("traffic", episode.id), output.details.get("task", episode.input)
    held = next(iter(lessons.current(tx, [key])), None)
    if wanted and good and task and output.text.strip():
        example = Lesson(
            id=key, content=task, answer=output.text, section=EXAMPLES_SECTION, source="trace", episodes=(episode.id,)
        )
        changes = [Change((example,), (held,) if held else ())]
        playbook.publish(tx, trust.admitted(tx, changes, trusted=trust.trusts(episode, output)), "example from traffic")
    elif held and held.status != "retired" and not good:
        change = Change.revise(held, source="trace", reason="Its episode turned out a failure.", status="retired")
        playbook.publish(tx, [change], "example from traffic")


def _feedback(tx: Transaction, episode: Episode, outcome: Outcome, last: Feedback, steps: Sequence[Any]) -> Feedback:
    score = last.score if outcome.score is None else outcome.score
    if isinstance(score, float) and score < SUCCESS_FROM and outage_in(steps):
        score = None  # an outage is not a wrong answer
    applied = sorted(set(last.applied if outcome.applied is None else outcome.applied))
    served = {serving.lesson for serving in episode.served}
    unserved = {*(outcome.applied or ()), *outcome.helpful, *outcome.harmful} - served - {*last.shown, *outcome.shown}
    known = {lesson.id: lesson for lesson in lessons.current(tx, [*unserved, *(applied if steps else ())])}
    if unknown := unserved - known.keys():
        raise NotFoundError(f"This project has no lesson '{min(unknown)}', so nothing was recorded.")
    shown = {*last.shown, *outcome.shown, *(applied if len(applied) > MOST_APPLIED else ())} - served
    applied = applied if len(applied) <= MOST_APPLIED else []
    # A lesson's use is verified when the steps hold a path or an identifier that it names.
    done = identifiers(re.sub(r"\\[nt]", " ", json.dumps(steps, ensure_ascii=False))) if applied else set()
    verified = tuple(key for key in applied if key in known and identifiers(known[key].content) & done)
    return replace(
        last,
        score=score,
        comment=outcome.comment or (last.comment if last.score in (None, score) else ""),
        applied=tuple(applied),
        helpful=verified if isinstance(score, float) and score >= SUCCESS_FROM else (),
        harmful=verified if isinstance(score, float) and score < SUCCESS_FROM else (),
        shown=tuple(sorted(shown)),
    )


def _votes(episode: Episode, outcome: Outcome) -> list[Feedback]:
    return [
        *(Feedback(episode=episode.id, key=VOTE + key, helpful=(key,)) for key in outcome.helpful),
        *(Feedback(episode=episode.id, key=VOTE + key, harmful=(key,)) for key in outcome.harmful),
    ]


def _worth(counters: Mapping[str, str]) -> float:
    return sum(Credit(**{counter: 1}).reward for counter in counters.values())
