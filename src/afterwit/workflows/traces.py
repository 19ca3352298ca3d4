"""Taking in a trace: joining it to the searches that served it, crediting them, and queueing its reflection."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from afterwit.core import ids
from afterwit.core.episodes import Episode, Output, Serving, session_name, user_key
from afterwit.core.errors import InputError, NotFoundError
from afterwit.core.injection import without_injected
from afterwit.core.text import digest
from afterwit.redaction import Redactor
from afterwit.store import Transaction, episodes, jobs, lessons, projects
from afterwit.store.jobs import Job
from afterwit.workflows.outcomes import Outcome, Recorded, record_within, require
from afterwit.workflows.workspace import Workspace

REFLECT = "reflect"
MOST_TASK_LENGTH = 200_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Trace:
    task: str
    outcome: Outcome
    retrieval: str | None = None
    log_ids: Sequence[int] = ()
    """The hits that were applied, as search numbered them."""
    session: str | None = None
    pinned: bool = False
    """Whether `session` must have searches to credit, or is only a label."""
    user: str | None = None
    domain: str | None = None
    details: Mapping[str, Any] = field(default_factory=dict)


def store_traces(workspace: Workspace, traces: Sequence[Trace]) -> list[Recorded]:
    """All of them or none."""
    redact = workspace.redactor(traffic=True)
    cleaned = [_cleaned(trace, redact) for trace in traces]
    with workspace.write_with_spool() as tx:
        return [_store(tx, trace) for trace in cleaned]


def _cleaned(trace: Trace, redact: Redactor) -> Trace:
    if not trace.task.strip() or len(trace.task) > MOST_TASK_LENGTH:
        raise InputError(f"A trace needs a task of 1 to {MOST_TASK_LENGTH:,} characters.")
    task = redact(without_injected(trace.task)).strip()
    details = {**trace.details, "task": task} | ({"domain": trace.domain} if trace.domain else {})
    outcome = replace(trace.outcome, details=details, user=user_key(trace.user)).cleaned(redact)
    return replace(trace, task=task, outcome=outcome, session=session_name(trace.session))


def _store(tx: Transaction, trace: Trace) -> Recorded:
    """One task has one outcome, so it is recorded on the first of its searches, for all that they showed."""
    applied = episodes.logged(tx, trace.log_ids)
    if unknown := [number for number in trace.log_ids if number not in applied]:
        raise NotFoundError(f"No search of this project gave the log id {unknown[0]}, so nothing was recorded.")
    searches = _searches(tx, trace, [episode for episode, _ in applied.values()])
    injected = [lesson.id for lesson in lessons.current(tx, trace.outcome.shown)]
    first, *others = searches or [_unsearched(tx, trace, injected)]
    outcome = replace(
        trace.outcome,
        applied=[*trace.outcome.applied, *(lesson for _, lesson in applied.values())],
        shown=[*injected, *(serving.lesson for other in others for serving in other.served)],
    )
    episodes.append_outputs(tx, [Output(episode=other.id, part_of=first.id) for other in others])
    recorded = record_within(tx, first, outcome)
    key = digest(REFLECT, first.id, outcome.score, outcome.output, outcome.comment, outcome.steps)
    if jobs.with_key(tx, key):
        return replace(recorded, repeated=recorded.repeated or outcome.score is None)
    if trace.task:  # else it held nothing but our own lessons
        jobs.save(tx, Job(kind=REFLECT, key=key, episode_id=first.id))
    return replace(recorded, repeated=False)


def _searches(tx: Transaction, trace: Trace, logged: Sequence[str]) -> list[Episode]:
    named = [require(tx, trace.retrieval)] if trace.retrieval else []
    wanted = list(logged)
    if trace.session and (trace.pinned or not named):
        wanted += _in_session(tx, trace)
    found = named + episodes.get(tx, wanted)
    return list({episode.id: episode for episode in found}.values())


def _in_session(tx: Transaction, trace: Trace) -> list[str]:
    """The searches that no trace has claimed; or, if this task was reported before, those that it claimed."""
    searched = episodes.in_session(tx, trace.session or "")
    if trace.pinned and not searched:
        raise NotFoundError(
            f"No search was pinned to the session '{trace.session}'. Give search and learn the same --pin-session."
        )
    claimed = episodes.latest_outputs(tx, searched)
    if unclaimed := [key for key in searched if key not in claimed]:
        return unclaimed
    firsts = [key for key in searched if claimed[key].details.get("task") == trace.task][-1:]
    return [key for key in searched if key in firsts or claimed[key].part_of in firsts]


def _unsearched(tx: Transaction, trace: Trace, injected: Sequence[str]) -> Episode:
    """Its id follows from its content, so that the same trace sent twice is one episode."""
    outcome = trace.outcome
    content = (outcome.score, outcome.output, outcome.comment, outcome.steps, outcome.details, sorted(outcome.applied))
    episode = Episode(
        id=ids.uuid("trace", trace.session, trace.user, sorted(injected), *content),
        input=trace.task,
        source="trace",
        version=projects.state(tx).live_version,
        served=tuple(map(Serving, injected)),
        session=trace.session,
        user=user_key(trace.user),
    )
    episodes.append(tx, [episode])
    return episode
