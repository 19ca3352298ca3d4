"""Taking in what a client did on its copy: the episodes that it served, and what its runs learned."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Annotated, Any

from pydantic import Field

from afterwit.core import ids
from afterwit.core.attempts import Attempt
from afterwit.core.episodes import Episode, Feedback, Output, kept_session
from afterwit.core.errors import InputError
from afterwit.core.lessons import Change, Rejection
from afterwit.core.task import Task
from afterwit.learning import tasks
from afterwit.models import Usage
from afterwit.redaction import Redactor
from afterwit.store import (
    Transaction,
    attempts,
    episodes,
    exposures,
    feedback,
    jobs,
    playbook,
    projects,
    prompts,
    spending,
    trainings,
)
from afterwit.workflows.memory.traces import REFLECT
from afterwit.workflows.playbook import edit
from afterwit.workflows.playbook.trust import UNTRUSTED
from afterwit.workflows.prompts import serving
from afterwit.workflows.team.replicating import LEARNED_SOURCES, LEDGER_KINDS
from afterwit.workflows.training import diary
from afterwit.workflows.workspace import Workspace

JOB_KINDS = (REFLECT, *LEDGER_KINDS)
_NAME = r"^[A-Za-z0-9 _.:-]{1,64}$"
Name = Annotated[str, Field(pattern=_NAME)]
Number = Annotated[int, Field(ge=0, lt=2**31)]
Count = Annotated[float, Field(ge=0, le=1e12)]


@dataclass(frozen=True, slots=True)
class Spent:
    kind: Name
    model: str
    usage: Usage


@dataclass(frozen=True, slots=True)
class Proposed:
    """A playbook version, as changes, so that it can follow whatever is live by now."""

    changes: Sequence[Change]
    note: str
    evidence: Mapping[str, Any]
    proven: bool


@dataclass(frozen=True, slots=True)
class Accepted:
    version: int
    """The live one, afterwards."""
    stale: int
    """Changes that were left out, because somebody had revised their lessons meanwhile."""


@dataclass(frozen=True, slots=True)
class Noted:
    """A trace that waits for reflection, or an entry of bootstrap's ledger."""

    kind: Name
    key: Name
    episode: Name | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Results:
    """All of a run but its versions and episodes. Taking the same in twice changes nothing."""

    task: Task | None = None
    imported: Sequence[tuple[Name, Count, Count]] = ()
    """Lessons, with the helpful and harmful counts that their file gave."""
    episodes: Sequence[Episode] = ()
    outputs: Sequence[Output] = ()
    feedback: Sequence[Feedback] = ()
    rejections: Sequence[Rejection] = ()
    jobs: Sequence[Noted] = ()
    attempts: Sequence[tuple[Name, Name, Sequence[Attempt]]] = ()
    """The log of each prompt and run."""
    proofs: Sequence[tuple[Name, Number, Name]] = ()
    trainings: Sequence[tuple[Name, Mapping[str, Any], Mapping[str, Any]]] = ()


def take_served(workspace: Workspace, served: Sequence[Episode], spent: Sequence[Spent]) -> None:
    """What any reader could have caused by asking the server itself, and what its own model calls cost."""
    if any(episode.source in LEARNED_SOURCES for episode in served):
        raise InputError("Training's episodes come with its results.")
    redact = workspace.redactor(traffic=True)
    served = [_cleaned(episode, redact) for episode in served]
    with workspace.store.write() as tx:
        episodes.append(tx, served)
        slugs = [prompt.slug for prompt in prompts.listed(tx)]
        for episode in served:
            slug, number = episode.details.get("prompt"), episode.details.get("prompt_version")
            if episode.source == serving.SOURCE and slug in slugs and isinstance(number, int):
                exposures.append(tx, episode, slug, prompts.version(tx, slug, number).number, None, None)
        for run in spent:
            spending.append(tx, run.kind, redact(run.model), run.usage.to_dict())


def take_version(workspace: Workspace, proposed: Proposed) -> Accepted:
    redact = workspace.redactor()
    changes = [replace(c, after=tuple(edit.cleaned(new, redact) for new in c.after)) for c in proposed.changes]
    for lesson in (lesson for change in changes for lesson in change.after):
        _names(lesson.source, *lesson.episodes)
        _time(lesson.created_at)
        if not ids.is_lesson_id(lesson.id):
            raise InputError(f"{lesson.id[:70]!r} is not a lesson's id.")
    with workspace.store.write() as tx:
        published = playbook.publish(tx, changes, redact(proposed.note), redact.deep(proposed.evidence))
        if published.version and proposed.proven and not published.stale:
            playbook.mark_proven(tx, [published.version])
        return Accepted(projects.state(tx).live_version, len(published.stale))


def take_results(workspace: Workspace, results: Results, *, untrusted: bool) -> None:
    """If they are `untrusted`, what a worker draws from their traces waits for review."""
    redact = workspace.redactor()
    if untrusted:
        marked = [replace(each, details={**each.details, UNTRUSTED: True}) for each in results.outputs]
        results = replace(results, outputs=marked)
    if results.task:
        tasks.check_metric(results.task.metric)
    with workspace.store.write() as tx:
        if results.task:
            projects.save_task(tx, replace(results.task, instructions=redact(results.task.instructions)))
        held = feedback.credit(tx, (key for key, _, _ in results.imported))
        counts = {key: {"legacy_helpful": good, "legacy_harmful": bad} for key, good, bad in results.imported}
        feedback.add_credit(tx, {key: count for key, count in counts.items() if key not in held})
        episodes.append(tx, [_cleaned(episode, redact) for episode in results.episodes])
        _take_outcomes(tx, results, redact)
        playbook.remember_rejections(tx, [Rejection(redact(r.edit), redact(r.reason)) for r in results.rejections])
        for slug, run, log in results.attempts:
            cleaned = [replace(each, text=redact(each.text), reasoning=redact(each.reasoning)) for each in log]
            attempts.save(tx, slug, run, cleaned, from_traffic=False)
        for slug, baseline, key in results.proofs:
            attempts.claim_proof(tx, slug, baseline, key)
        for run, figures, words in results.trainings:
            trainings.save(tx, run, *diary.checked(figures, redact.deep(words)))


def _take_outcomes(tx: Transaction, results: Results, redact: Redactor) -> None:
    """What concerns an episode that has been erased meanwhile is dropped."""
    outputs, said = results.outputs, results.feedback
    _names(*(name for item in outputs for name in (item.part_of, item.user) if name))
    _names(*(key for item in said for key in (*item.applied, *item.helpful, *item.harmful, *item.shown)))
    named = [item.episode for items in (outputs, said, results.jobs) for item in items]
    known = episodes.known(tx, filter(None, named))
    episodes.append_outputs(
        tx,
        [
            replace(item, text=redact(item.text), steps=redact.deep(item.steps), details=redact.deep(item.details))
            for item in outputs
            if item.episode in known
        ],
    )
    feedback.append(tx, [replace(item, comment=redact(item.comment)) for item in said if item.episode in known])
    for noted in results.jobs:
        if noted.kind not in JOB_KINDS:
            raise InputError(f"A client cannot leave a job of the kind {noted.kind!r}.")
        reflects = noted.kind == REFLECT
        if (noted.episode in known or not reflects) and not jobs.with_key(tx, noted.key):
            job = jobs.Job(id=ids.uuid(noted.kind, noted.key), kind=noted.kind, key=noted.key, episode_id=noted.episode)
            jobs.save(tx, job if reflects else replace(job, status="done"))


def _cleaned(episode: Episode, redact: Redactor) -> Episode:
    """A client never assigns an arm."""
    _names(episode.id, episode.source, episode.user or "none", *(item.lesson for item in episode.served))
    rates = [item.probability for item in episode.served] + ([episode.holdout.rate] if episode.holdout else [])
    if not (0 <= episode.version < 2**31 and all(0 < rate <= 1 for rate in rates)):
        raise InputError("An episode has a version, or a probability, that cannot be.")
    return replace(
        episode,
        input=redact(episode.input),
        details=redact.deep(episode.details),
        session=kept_session(episode.session, redact),
        created_at=past(episode.created_at),
        arm=None,
    )


def past(time: str) -> str:
    """A client's clock may be ahead."""
    return min(_time(time), ids.now())


def _names(*names: str) -> None:
    for name in names:
        if not re.fullmatch(_NAME, name):
            raise InputError(f"{name[:70]!r} is not an id.")


def _time(text: str) -> str:
    try:
        if len(text) <= len(ids.now()):
            return ids.stamp(datetime.fromisoformat(text))
    except (ValueError, OverflowError):
        pass
    raise InputError(f"{text[:70]!r} is not a time.")
