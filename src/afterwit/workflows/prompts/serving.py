"""Resolving a prompt for a user, and hearing how it went."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from afterwit.core import ids
from afterwit.core.episodes import Episode, Output, kept_session, user_key
from afterwit.core.errors import InputError, NotFoundError
from afterwit.prompts import render
from afterwit.prompts.templates import as_text
from afterwit.store import Transaction, episodes, exposures, feedback, prompts
from afterwit.workflows.experiments import metrics, trials
from afterwit.workflows.experiments.impact import retire_if_due
from afterwit.workflows.memory import outcomes
from afterwit.workflows.memory.outcomes import Outcome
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
    offline: bool = False
    """Served from this machine's copy, because the server was out of reach."""

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class Heard:
    episodes: list[str]
    repeated: bool
    """The same had been said before, so no score changed."""
    queued: bool = False
    """It waits on this machine for the server."""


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
    chosen = workspace.settings()
    redact = workspace.redactor(chosen, traffic=True)
    kept, message = redact.deep([texts, message])
    with workspace.store.write() as tx:
        now = ids.now()
        episode = Episode(
            input=message or "\n".join(f"{name}: {text}" for name, text in kept.items()),
            source=SOURCE,
            session=kept_session(None if key is None else str(key), redact),
            user=user_key(user),
            created_at=now,
        )
        stored = trials.current(tx, prompts.get(tx, slug).slug, now) if version is None else None
        if stored and stored.plan.get("autopilot") and not chosen.autopilot:
            stored = None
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
    if (silent := outcome == Outcome()) and not values:
        raise InputError("There is nothing to record. Give a score, a metric, a comment or an output.")
    outcome, before = outcome.cleaned(workspace.redactor(traffic=True)), workspace.state().feedback_clock
    with workspace.write_with_spool() as tx:
        named = [str(episode)] if key is None else exposures.under_key(tx, str(key))
        if not named:
            raise NotFoundError(f"No episode of this project has the key '{key}'. Give it to `resolve` first.")
        scores = [(metrics.use(tx, name), value) for name, value in values.items()]
        said = [Outcome(key=metric.key, score=metric.score(value)) for metric, value in scores]
        members = [outcomes.require(tx, name) for name in named]
        recorded = [
            outcomes.record_within(tx, each, item)
            for each in members
            for item in (*([] if silent else [outcome if key is None else _share(tx, each, outcome)]), *said)
        ]
        for slug in exposures.subjects(tx, named):
            trials.current(tx, slug, ids.now())
    retire_if_due(workspace, before)
    return Heard(named, all(item.repeated for item in recorded))


def _share(tx: Transaction, episode: Episode, outcome: Outcome) -> Outcome:
    """One episode's part in an outcome that came by key. Credit for lessons goes to the first search, once.

    The key's later searches join it, unless they have an outcome of their own.
    """
    if episode.source == SOURCE:
        return replace(outcome, applied=None)
    later = [key for key in episodes.in_session(tx, str(episode.session)) if key != episode.id]
    outputs, judged = episodes.latest_outputs(tx, later), feedback.given(tx, later)
    free = [key for key in later if key not in outputs and not judged[key]]
    episodes.append_outputs(tx, [Output(episode=key, part_of=episode.id) for key in free])
    return replace(outcome, shown=[item.lesson for served in episodes.served(tx, free).values() for item in served])
