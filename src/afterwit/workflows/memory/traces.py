"""Taking in a trace: joining it to the searches that served it, crediting them, and queueing its reflection."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from afterwit.core import ids
from afterwit.core.calls import outage_in
from afterwit.core.credit import SUCCESS_FROM
from afterwit.core.episodes import Episode, Output, Serving, kept_session, session_name, user_key
from afterwit.core.errors import InputError, NotFoundError
from afterwit.core.injection import without_injected
from afterwit.core.text import digest
from afterwit.redaction import Redactor
from afterwit.store import Transaction, episodes, feedback, jobs, lessons, projects
from afterwit.store.jobs import Job, Status
from afterwit.workflows.experiments import impact
from afterwit.workflows.memory.outcomes import Outcome, Recorded, record_within, require
from afterwit.workflows.playbook.trust import UNTRUSTED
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
    untrusted: bool = False
    """Whether it holds text that a stranger could have written, such as a fetched page. Naming a `user` implies it."""
    domain: str | None = None
    details: Mapping[str, Any] = field(default_factory=dict)


def store_traces(workspace: Workspace, traces: Sequence[Trace], status: Status = "pending") -> list[Recorded]:
    """All of them or none. `status` is that of their reflections: a worker leaves those that are stopped."""
    redact = workspace.redactor(traffic=True)
    # Not in `cleaned`: a client calls that too, and its search gave the server the session as it is.
    ready = [replace(cleaned(trace, redact), session=kept_session(trace.session, redact)) for trace in traces]
    with storing(workspace) as tx:
        return [store_within(tx, trace, status) for trace in ready]


@contextmanager
def storing(workspace: Workspace) -> Iterator[Transaction]:
    """A transaction for traces, after which their feedback may retire lessons that are proven to harm."""
    before = workspace.state().feedback_clock
    with workspace.write_with_spool() as tx:
        yield tx
    impact.retire_if_due(workspace, before)


def cleaned(trace: Trace, redact: Redactor) -> Trace:
    if not isinstance(trace.task, str) or not trace.task.strip() or len(trace.task) > MOST_TASK_LENGTH:
        raise InputError(f"A trace needs a task of 1 to {MOST_TASK_LENGTH:,} characters.")
    task = redact(without_injected(trace.task)).strip()
    details = {**trace.outcome.details, **trace.details, "task": task} | (
        {"domain": trace.domain} if trace.domain else {}
    )
    details |= {UNTRUSTED: True} if trace.untrusted else {}
    outcome = replace(trace.outcome, details=details, user=user_key(trace.user)).cleaned(redact)
    return replace(trace, task=task, outcome=outcome, session=session_name(trace.session))


def store_within(tx: Transaction, trace: Trace, status: Status = "pending") -> Recorded:
    """One task has one outcome, so it is recorded on the first of its searches, for all that they showed."""
    logged = episodes.logged(tx, trace.log_ids)
    if unknown := [number for number in trace.log_ids if number not in logged]:
        raise NotFoundError(f"No search of this project gave the log id {unknown[0]}, so nothing was recorded.")
    used = [lesson for _, lesson in logged.values()]
    injected = [lesson.id for lesson in lessons.current(tx, trace.outcome.shown)]
    applied = [*(trace.outcome.applied or ()), *used] if used else trace.outcome.applied
    trace = replace(trace, outcome=replace(trace.outcome, applied=applied))
    searches = _searches(tx, trace, [episode for episode, _ in logged.values()])
    first, *others = searches or [_unsearched(tx, trace, injected)]
    shown = [*injected, *used, *(serving.lesson for other in others for serving in other.served)]
    outcome = replace(trace.outcome, shown=shown)
    if any(other.user for other in others):
        outcome = replace(outcome, details={**outcome.details, UNTRUSTED: True})
    episodes.append_outputs(tx, [Output(episode=other.id, part_of=first.id) for other in others])
    recorded = record_within(tx, first, outcome)
    key = digest(REFLECT, first.id, outcome.score, outcome.output, outcome.comment, outcome.steps)
    # With no task, it held nothing but our own lessons; and what an outage spoiled would teach something false.
    spoiled = outage_in(outcome.steps) and (outcome.score or 0) < SUCCESS_FROM
    if trace.task and not spoiled and not jobs.with_key(tx, key):
        jobs.save(tx, Job(kind=REFLECT, key=key, status=status, episode_id=first.id))
    return recorded


def _searches(tx: Transaction, trace: Trace, logged: Sequence[str]) -> list[Episode]:
    """The search that is to hold the outcome, then the others that join it now. A search serves one task only."""
    named = [require(tx, trace.retrieval).id] if trace.retrieval else []
    pinned = episodes.in_session(tx, trace.session) if trace.session and (trace.pinned or not named) else []
    if trace.pinned and trace.session and not pinned:
        raise NotFoundError(
            f"No search was pinned to the session '{trace.session}'. Give search and learn the same --pin-session."
        )
    wanted = list(dict.fromkeys([*named, *pinned, *logged]))
    outputs = episodes.latest_outputs(tx, wanted)
    holder = {key: output.part_of or key for key, output in outputs.items()}
    outputs |= episodes.latest_outputs(tx, set(holder.values()) - outputs.keys())
    claims = {key: outputs[first].details for key, first in holder.items() if "task" in outputs[first].details}
    free = [key for key in wanted if key not in claims]
    judged = feedback.given(tx, free)

    # Sent again, a report is known by the search that it names, by its time, or by there being no new search.
    again = [key for key in wanted if claims.get(key, {}).get("task") == trace.task]
    stamp = trace.outcome.details.get("timestamp")
    resent = [key for key in again if stamp and claims[key].get("timestamp") == stamp]
    if named and named[0] in claims:
        first, free = holder[named[0]], []
    elif not named and (earlier := resent or ([] if set(free) & set(logged) else [k for k in again if k in logged])):
        first, free = holder[earlier[-1]], []
    elif free:
        first = named[0] if named else next((key for key in reversed(free) if judged[key]), free[0])
    elif again and not stamp:
        first = holder[again[-1]]
    else:
        return []
    return [require(tx, first), *episodes.get(tx, (key for key in free if key != first and not judged[key]))]


def _unsearched(tx: Transaction, trace: Trace, injected: Sequence[str]) -> Episode:
    """Its id follows from its content, so that the same trace sent twice is one episode."""
    outcome = trace.outcome
    content = (outcome.score, outcome.output, outcome.comment, outcome.steps, outcome.details)
    episode = Episode(
        id=ids.uuid("trace", trace.session, trace.user, sorted(injected), sorted(outcome.applied or ()), *content),
        input=trace.task,
        source="trace",
        version=projects.state(tx).live_version,
        served=tuple(map(Serving, injected)),
        session=trace.session,
        user=user_key(trace.user),
    )
    episodes.append(tx, [episode])
    return episode
