"""Resolving a prompt for a user, and hearing how it went."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from afterwit.core import ids
from afterwit.core.episodes import Episode, session_name, user_key
from afterwit.core.errors import InputError, NotFoundError
from afterwit.prompts import render
from afterwit.prompts.templates import as_text
from afterwit.store import Transaction, episodes, exposures, feedback, prompts
from afterwit.workflows import metrics, outcomes, trials
from afterwit.workflows.outcomes import Outcome
from afterwit.workflows.workspace import Workspace

SOURCE = "prompt"
MOST_INPUT_CHARACTERS = 1_000_000


@dataclass(frozen=True, slots=True)
class Resolved:
    id: str
    """The episode, to pass to `feedback`."""
    text: str
    slug: str
    version: int
    experiment: str | None

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class Heard:
    episodes: list[str]
    repeated: bool
    """The same had been said before, so no score changed."""


def resolve(
    workspace: Workspace,
    slug: str,
    values: Mapping[str, object],
    *,
    message: str,
    user: str | None,
    key: str | None,
    version: int | None,
) -> Resolved:
    """The store is read at every call, so a version that was withdrawn anywhere is never served again."""
    texts = {name: as_text(value) for name, value in values.items()}
    if len(message) + sum(map(len, texts.values())) > MOST_INPUT_CHARACTERS:
        raise InputError(f"The input and the variables may hold {MOST_INPUT_CHARACTERS:,} characters in all.")
    kept, message = workspace.redactor(traffic=True).deep([texts, message])
    with workspace.store.write() as tx:
        now = ids.now()
        episode = Episode(
            input=message or "\n".join(f"{name}: {text}" for name, text in kept.items()),
            source=SOURCE,
            session=session_name(None if key is None else str(key)),
            user=user_key(user),
            created_at=now,
        )
        stored = trials.current(tx, prompts.get(tx, slug).slug, now) if version is None else None
        unit, treated = trials.enrol(tx, stored, episode)
        served = prompts.version(tx, slug, stored.candidate if stored and treated else version)
        text, experiment = render(served.text, texts), stored.id if stored and unit else None
        details = {"prompt": slug, "prompt_version": served.number, "variables": kept, "message": bool(message)}
        episodes.append(tx, [replace(episode, details=details)])
        exposures.append(tx, episode, slug, served.number, experiment, unit)
    return Resolved(episode.id, text, slug, served.number, experiment)


def hear(
    workspace: Workspace,
    episode: str | None,
    key: str | None,
    outcome: Outcome,
    values: Mapping[str, float],
) -> Heard:
    """`outcome` and each of the metrics' `values` replace what was said under the same name."""
    if (episode is None) == (key is None):
        raise InputError("Name the episode by its id or by your own key, and not both.")
    if outcome == Outcome() and not values:
        raise InputError("There is nothing to record. Give a score, a metric, a comment or an output.")
    outcome = outcome.cleaned(workspace.redactor(traffic=True))
    with workspace.write_with_spool() as tx:
        named = [str(episode)] if key is None else exposures.under_key(tx, str(key))
        if not named:
            raise NotFoundError(f"No episode of this project has the key '{key}'. Give it to `resolve` first.")
        scores = [(metrics.use(tx, name), value) for name, value in values.items()]
        said = [Outcome(key=metric.key, score=metric.score(value)) for metric, value in scores]
        recorded = [
            outcomes.record_within(tx, outcomes.require(tx, name), item)
            for name in named
            for item in (_completed(tx, name, outcome), *said)
            if item != Outcome(steps=item.steps)
        ]
        for slug in exposures.subjects(tx, named):
            trials.current(tx, slug, ids.now())
    return Heard(named, all(item.repeated for item in recorded))


def _completed(tx: Transaction, episode: str, outcome: Outcome) -> Outcome:
    """Output, score, comment and correction may each come in a call of their own, and must not wipe the others."""
    if (outcome.output is not None or outcome.details) and (old := episodes.latest_outputs(tx, [episode]).get(episode)):
        output = old.text if outcome.output is None else outcome.output
        outcome = replace(outcome, output=output, steps=old.steps, details={**old.details, **outcome.details})
    earlier = [item for item in feedback.given(tx, [episode])[episode] if item.key == outcome.key]
    if earlier and (outcome.comment or outcome.score is not None):
        last = earlier[-1]
        score = last.score if outcome.score is None else outcome.score
        comment = outcome.comment or (last.comment if last.score in (None, score) else "")
        lessons = {name: getattr(last, name) for name in ("applied", "helpful", "harmful", "shown")}
        outcome = replace(outcome, score=score, comment=comment, **lessons)
    return outcome
