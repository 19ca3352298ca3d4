"""Recording how an episode went: its output, its feedback, and what follows for its lessons."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from afterwit.core.credit import SUCCESS_FROM, Credit, earned
from afterwit.core.episodes import OUTCOME, Episode, Feedback, Output
from afterwit.core.errors import InputError, NotFoundError
from afterwit.core.injection import without_injected
from afterwit.core.lessons import EXAMPLES_SECTION, Change, Lesson
from afterwit.core.words import identifiers
from afterwit.redaction import Redactor
from afterwit.stats import estimate
from afterwit.store import Transaction, episodes, feedback, lessons, playbook
from afterwit.workflows.workspace import Workspace

MOST_APPLIED = 20
"""A longer list says no more than "everything shown", and earns the cold tier."""
MOST_BYTES = 16 * 2**20
RETIRE_FROM_HARMS = 8
RETIRE_BELOW_SHARE = 0.35
HARM_SOURCE = "feedback"
_HARMS = ("n_hot_neg", "n_warm_neg")


@dataclass(frozen=True, slots=True, kw_only=True)
class Outcome:
    """What a caller reports. With no score, the outcome is unknown, and only votes count."""

    score: float | None = None
    output: str | None = None
    comment: str = ""
    steps: Sequence[Any] = ()
    applied: Sequence[str] = ()
    helpful: Sequence[str] = ()
    harmful: Sequence[str] = ()
    shown: Sequence[str] = ()
    """Lessons that reached the agent in other ways than this episode's own search."""
    key: str = OUTCOME
    details: Mapping[str, Any] = field(default_factory=dict)
    example: bool = False
    user: str | None = None

    def cleaned(self, redact: Redactor) -> "Outcome":
        for name in ("applied", "helpful", "harmful"):
            if isinstance(getattr(self, name), str):
                raise InputError(f"Give `{name}` as a list of lesson ids, not as one string.")
        try:
            text = json.dumps([self.output, self.comment, self.steps, self.details], default=str)
        except (TypeError, ValueError, RecursionError) as error:
            raise InputError(f"The outcome cannot be stored as JSON: {error}.") from None
        if len(text) > MOST_BYTES:
            raise InputError(f"An outcome may take {MOST_BYTES >> 20} MiB as JSON, and this takes {len(text) >> 20}.")
        output, comment, steps, details = without_injected(redact.deep(json.loads(text)))
        output = output if output is None or isinstance(output, str) else json.dumps(output, ensure_ascii=False)
        return replace(self, output=output, comment=str(comment or ""), steps=steps, details=details)


@dataclass(frozen=True, slots=True)
class Recorded:
    episode: str
    repeated: bool
    """The same had been reported before, so nothing changed."""
    tiers: Mapping[str, str]
    """For each lesson that the episode credits: hot, warm or cold."""
    reward_change: float
    retired: Sequence[Lesson] = ()


def score_of(success: bool | None, score: float | None) -> float | None:
    if success is not None and score is not None:
        raise InputError("Give either success or a score, not both.")
    if not (success is None or success in (True, False)):
        raise InputError(f"Success is true or false, not {success!r}.")
    return score if success is None else float(success)


def record(workspace: Workspace, episode_id: str, outcome: Outcome) -> Recorded:
    outcome = outcome.cleaned(workspace.redactor(traffic=True))
    with workspace.write_with_spool() as tx:
        return record_within(tx, require(tx, episode_id), outcome)


def require(tx: Transaction, episode_id: str) -> Episode:
    for episode in episodes.get(tx, [str(episode_id)]):
        return episode
    raise NotFoundError(f"This project has no episode '{episode_id}'. Use the id that recall or search gave.")


def record_within(tx: Transaction, episode: Episode, outcome: Outcome) -> Recorded:
    """`outcome` must be cleaned."""
    served = [serving.lesson for serving in episode.served]
    said = _feedback(tx, episode, outcome)
    earlier = feedback.given(tx, [episode.id])[episode.id]
    if outcome.output is not None or outcome.steps or outcome.details:
        output = Output(
            episode=episode.id,
            text=outcome.output or "",
            steps=outcome.steps,
            details=outcome.details,
            user=outcome.user,
        )
        episodes.append_outputs(tx, [output])
    # An output that comes without a verdict must not take the place of a verdict that came before it.
    silent = said == Feedback(episode=episode.id, key=said.key)
    fresh = [] if silent else feedback.append(tx, [said])
    before, after = earned(served, earlier), earned(served, [*earlier, *fresh])
    if outcome.example and outcome.output and (outcome.score or 0) >= SUCCESS_FROM:
        example = Lesson(
            content=episode.input,
            answer=outcome.output,
            section=EXAMPLES_SECTION,
            source="trace",
            episodes=(episode.id,),
        )
        playbook.publish(tx, [Change((example,))], "example from traffic")
    return Recorded(
        episode.id,
        repeated=not fresh and not silent,
        tiers={lesson: counter.split("_")[1] for lesson, counter in after.items()},
        reward_change=round(_worth(after) - _worth(before), 6),
        retired=retire_harmful(tx, [key for key, counter in after.items() if fresh and counter in _HARMS]),
    )


def retire_harmful(tx: Transaction, suspects: Sequence[str]) -> Sequence[Lesson]:
    """Retire the rules that have surely failed far more often than they have helped. Restoring one doubles the bar."""
    changes = []
    for key, credit in feedback.credit(tx, suspects).items():
        helped, harmed = credit.n_hot_pos + credit.n_warm_pos, credit.n_hot_neg + credit.n_warm_neg
        if harmed < RETIRE_FROM_HARMS or estimate([1] * helped + [0] * harmed).high >= RETIRE_BELOW_SHARE:
            continue
        pardons = sum(revision.source == HARM_SOURCE for revision in lessons.history(tx, key))
        reason = f"It was used in {harmed} failures and {helped} successes."
        changes += [
            Change.revise(lesson, source=HARM_SOURCE, reason=reason, status="retired")
            for lesson in lessons.current(tx, [key])
            if lesson.status == "live" and not lesson.pinned and harmed >= RETIRE_FROM_HARMS * 2**pardons
        ]
    return playbook.publish(tx, changes, "retire harmful lessons").written if changes else ()


def _feedback(tx: Transaction, episode: Episode, outcome: Outcome) -> Feedback:
    applied, helpful, harmful = (sorted(set(ids)) for ids in (outcome.applied, outcome.helpful, outcome.harmful))
    served = {serving.lesson for serving in episode.served}
    named = {*applied, *helpful, *harmful}
    known = {lesson.id: lesson for lesson in lessons.current(tx, named if outcome.steps else named - served)}
    if unknown := named - served - known.keys():
        raise NotFoundError(f"This project has no lesson '{min(map(str, unknown))}', so nothing was recorded.")
    shown = {*outcome.shown, *(applied if len(applied) > MOST_APPLIED else ())} - served
    applied = applied if len(applied) <= MOST_APPLIED else []
    if outcome.steps and outcome.score is not None:
        done = identifiers(re.sub(r"\\[nt]", " ", json.dumps(outcome.steps, ensure_ascii=False)))
        voted = {*helpful, *harmful}
        verified = [
            key for key in applied if key in known and key not in voted and identifiers(known[key].content) & done
        ]
        (helpful if outcome.score >= SUCCESS_FROM else harmful).extend(verified)
    return Feedback(
        episode=episode.id,
        key=outcome.key,
        score=outcome.score,
        comment=outcome.comment,
        applied=tuple(applied),
        helpful=tuple(helpful),
        harmful=tuple(harmful),
        shown=tuple(sorted(shown)),
    )


def _worth(counters: Mapping[str, str]) -> float:
    return sum(Credit(**{counter: 1}).reward for counter in counters.values())
