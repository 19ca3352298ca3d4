"""From failed episodes and misused tools to candidate lessons."""

from collections.abc import AsyncIterator, Sequence

from afterwit.core.calls import call_in, outage_in
from afterwit.core.credit import METRIC, SUCCESS_FROM
from afterwit.core.episodes import Feedback, Output
from afterwit.core.errors import RunError
from afterwit.core.text import digest
from afterwit.store import Transaction, autopilot, calls, episodes, feedback, jobs, projects, traces
from afterwit.store.jobs import Job
from afterwit.workflows.autopilot.events import Event
from afterwit.workflows.memory import reflect
from afterwit.workflows.memory.traces import REFLECT
from afterwit.workflows.playbook import trust
from afterwit.workflows.runs import Run

MISUSE = ("routing.not_found", "validation.invalid_params", "permission.denied")
"""The kernel's codes for a call that the agent should not have made so."""
MOST_READ = 500
TURN_SECONDS = 10
LEAST_STUDIED = 4
"""Fewer wait for more, since one failure seldom shows a pattern."""


async def study_failures(run: Run) -> AsyncIterator[Event]:
    with run.workspace.store.write() as tx:
        _queue(tx)
    done = await reflect.reflect(run, retry_failed=False, seconds=TURN_SECONDS)
    for lesson in (change.after[0] for change in done.changes if change.after[0].status == "pending"):
        trusted = lesson.source == trust.CANDIDATE
        waits = "" if trusted else " It comes from untrusted text, so it waits for `afterwit review`."
        yield Event("proposed", lesson.content + waits, (lesson.id,))
    if done.interrupted:
        raise RunError(done.problem)
    if done.problem:
        yield Event("waiting", f"Some failures could not be studied: {done.problem}")


def _queue(tx: Transaction) -> None:
    """The newest of the episodes that went wrong since the last time. The rest are passed over."""
    since, made = autopilot.bookmark(tx, "study"), calls.latest(tx)
    misused = [each.episode for each in made if each.call.code in MISUSE and each.created_at > since.get("calls", "")]
    news = episodes.get(tx, [*feedback.judged_since(tx, since.get("clock", 0), MOST_READ), *misused])
    # Where a lesson is on trial or was withheld, a failure would only teach it again.
    known = autopilot.enrolled(tx, (each.id for each in news))
    known |= {each.id for each in news if each.holdout and each.holdout.withheld}
    said, wanted = feedback.given(tx, (each.id for each in news)), []
    for episode in reversed(news):
        suspect = _failed(said[episode.id]) or episode.id in misused
        if suspect and episode.source in ("recall", "trace") and episode.id not in known:
            output = episodes.latest_outputs(tx, [episode.id]).get(episode.id, Output(episode=episode.id))
            if _teaches(output, said[episode.id]) and not traces.reflection(tx, REFLECT, episode.id):
                wanted.append(output)
        if len(wanted) == reflect.BATCH:
            break
    if len(wanted) >= LEAST_STUDIED:
        episodes.append_outputs(tx, wanted)  # a report of a score and a comment alone has made none
        for output in reversed(wanted):
            jobs.save(tx, Job(kind=REFLECT, key=digest(REFLECT, output.episode), episode_id=output.episode))
        latest = made[0].created_at if made else ""
        autopilot.mark(tx, "study", {"clock": projects.state(tx).feedback_clock, "calls": latest})


def _failed(said: Sequence[Feedback]) -> bool:
    latest = {item.key: item.score for item in said if not item.key.startswith(METRIC)}
    scores = [score for score in latest.values() if score is not None]
    return bool(scores) and sum(scores) / len(scores) < SUCCESS_FROM


def _teaches(output: Output, said: Sequence[Feedback]) -> bool:
    """An outage would teach something false, and a bare score nothing."""
    if outage_in(output.steps):
        return False
    misuse = any((call := call_in(step)) and call.code in MISUSE for step in output.steps)
    return misuse or (_failed(said) and bool(output.text or output.steps or any(item.comment for item in said)))
