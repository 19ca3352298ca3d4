"""From a prompt's failed episodes to a candidate version in a canary."""

from collections.abc import AsyncIterator, Iterator

from afterwit.core import ids
from afterwit.core.credit import SUCCESS_FROM
from afterwit.core.episodes import OUTCOME
from afterwit.core.errors import InputError, RunError
from afterwit.models import BudgetError, ModelError
from afterwit.optimization.config import Config
from afterwit.store import Transaction, autopilot, episodes, experiments, exposures, feedback, prompts
from afterwit.workflows.autopilot import candidates, screening
from afterwit.workflows.autopilot.canary import plan
from afterwit.workflows.autopilot.events import Event, Kind
from afterwit.workflows.experiments import trials
from afterwit.workflows.playbook import trust
from afterwit.workflows.prompts import optimize
from afterwit.workflows.prompts.deploy import Deployment
from afterwit.workflows.prompts.optimize import Optimized, Optimizing
from afterwit.workflows.runs import Run
from afterwit.workflows.training.data import Wanted

FIRST_WAIT = 100
"""Scored episodes between searches. It doubles after each one that finds nothing."""
LONGEST_WAIT = 3_200
GIVE_WAY = 3
"""How many times as long it waits while lessons are on trial."""
SCORES_EACH = 8
"""Room for an episode's other metrics, and for revisions."""
LEAST_FAILURES = 8
RECENT = 200
SEARCH = Config(max_iterations=2, candidates=2, race_rows=16)
_ENDINGS: dict[str, Kind] = {"promoted": "promoted", "rolled_back": "rolled_back"}


async def improve_prompt(run: Run) -> AsyncIterator[Event]:
    """At most one prompt in a turn: the one that has waited longest."""
    store = run.workspace.store
    with store.write() as tx:
        slugs = [each.slug for each in prompts.listed(tx)]
        ended = [event for slug in slugs for event in _ending(tx, slug)]
        due = sorted((autopilot.bookmark(tx, f"prompt {slug}").get("at", ""), slug) for slug in slugs if _due(tx, slug))
    for event in ended:
        yield event
    if not due:
        return
    slug, started = due[0][1], ids.now()
    try:
        found = await optimize.optimize(run, _asked(run, slug))
    except (ModelError, BudgetError):
        raise
    except (InputError, RunError) as error:
        event = Event("set_aside", f"Its episodes could not be replayed. {error}", prompt=slug)
    else:
        if found.stopped:
            raise RunError(found.reason)
        event = _outcome(found)
    with store.write() as tx:
        canary, wait = event.experiment, autopilot.bookmark(tx, f"prompt {slug}").get("wait", FIRST_WAIT)
        wait = FIRST_WAIT if canary else min(LONGEST_WAIT, 2 * wait)
        autopilot.mark(tx, f"prompt {slug}", {"at": started, "wait": wait, "experiment": canary})
    yield event


def _due(tx: Transaction, slug: str) -> bool:
    """Lessons go first: they are cheaper to try, and may mend the same failures."""
    last, prompt, now = autopilot.bookmark(tx, f"prompt {slug}"), prompts.get(tx, slug), ids.now()
    cooling = trials.shifted(now, minutes=-SEARCH.cooldown_minutes) < (prompt.deployed_at or "")
    if cooling or trials.current(tx, slug, now):
        return False
    won = [str(each.ended_at) for each in experiments.listed(tx) if each.status == "promoted"]
    since, wait = max([last.get("at", ""), *won]), last.get("wait", FIRST_WAIT)
    wait *= GIVE_WAY if any(candidates.company(tx).values()) else 1
    recent = exposures.scores(tx, slug, SCORES_EACH * wait)
    scores = [
        row.score for row in recent if (row.key, row.version) == (OUTCOME, prompt.live) and row.created_at > since
    ]
    return len(scores) >= wait and sum(score < SUCCESS_FROM for score in scores[-RECENT:]) >= LEAST_FAILURES


def _asked(run: Run, slug: str) -> Optimizing:
    with run.workspace.store.read() as tx:
        recent = episodes.get(tx, exposures.latest(tx, slug, RECENT))
        outputs = episodes.latest_outputs(tx, (each.id for each in recent))
        number, live = len(prompts.versions(tx, slug)), prompts.version(tx, slug).text
        comments = [item.comment for said in feedback.given(tx, outputs).values() for item in said]
    recent = [each for each in recent if each.id in outputs and not outputs[each.id].details.get(trust.UNTRUSTED)]
    strangers = not all(trust.trusts(each, outputs[each.id]) for each in recent)

    def objection(text: str) -> str | None:
        added = " ".join(word for word in text.split() if word not in live)
        return screening.objection(added, [*(each.input for each in recent), *comments]) if strangers else None

    return Optimizing(
        slug=slug,
        data=None,
        must_pass=None,
        wanted=Wanted(),
        values={},
        objective="",
        metric="judge",
        agent=None,
        deployment=Deployment("canary", OUTCOME, plan(run.workspace, slug, number), objection),
        config=SEARCH,
        traffic=tuple(each.id for each in recent),
    )


def _outcome(found: Optimized) -> Event:
    if found.experiment:
        return Event("canary", found.reason, prompt=found.slug, experiment=found.experiment)
    if found.verdict == "better":
        how = f"`afterwit experiment start {found.slug} --candidate {found.version}` tries it"
        return Event("proposed", f"{found.reason} It waits for a person: {how}.", prompt=found.slug)
    return Event("rejected" if found.verdict == "worse" else "set_aside", found.reason, prompt=found.slug)


def _ending(tx: Transaction, slug: str) -> Iterator[Event]:
    """The experiment itself promotes or rolls back. This reports it, once."""
    last = autopilot.bookmark(tx, f"prompt {slug}")
    if (
        last.get("experiment")
        and (stored := trials.advance(tx, experiments.get(tx, last["experiment"]), ids.now())).ended_at
    ):
        autopilot.mark(tx, f"prompt {slug}", last | {"experiment": None})
        text = f"Version {stored.candidate}. {stored.reason}"
        yield Event(_ENDINGS.get(stored.status, "set_aside"), text, prompt=slug, experiment=stored.id)
