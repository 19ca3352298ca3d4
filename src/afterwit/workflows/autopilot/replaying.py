"""Trying candidate lessons on recorded episodes, before any user meets them.

A model's opinion of a replay can spare users a bad candidate. It cannot prove a good one, so it only ever rejects.
"""

from collections.abc import AsyncIterator, Sequence
from dataclasses import replace
from itertools import chain

from afterwit.core.episodes import Episode
from afterwit.core.lessons import Lesson
from afterwit.models import TooLargeError, UnusableReplyError
from afterwit.optimization.critic import Critic
from afterwit.stats import PairedTest
from afterwit.store import Transaction, episodes, feedback, lessons
from afterwit.workflows.autopilot import candidates, screening
from afterwit.workflows.autopilot.events import Event
from afterwit.workflows.memory import search
from afterwit.workflows.playbook import trust
from afterwit.workflows.prompts import prompt_rows, replay
from afterwit.workflows.prompts.prompt_rows import Row
from afterwit.workflows.prompts.recorded import UnrecordedCallError
from afterwit.workflows.runs import Run

MOST_READ = 300
MOST_ROWS = 16
FIRST_ROWS = 6
"""A candidate that has lost nothing on so many is not replayed further."""


async def replay_candidates(run: Run) -> AsyncIterator[Event]:
    store = run.workspace.store
    with store.read() as tx:
        replayed = candidates.company(tx)
        fresh = [each for each in candidates.waiting(tx) if each.id not in replayed][: candidates.MOST_TOGETHER]
        if not fresh:
            return
        recent = feedback.judged_since(tx, 0, MOST_READ)
        rows, changes = prompt_rows.replayable(tx, recent), [trust.released(tx, each, "") for each in fresh]
        sources = [episodes.get(tx, each.episodes) for each in fresh]
        queries = {each.input for each in chain(episodes.get(tx, recent), *sources) if each.input}
        objections = [_objection(tx, *pair) for pair in zip(fresh, sources, strict=True)]
    live = run.playbook()[1]
    before = {query: search.text_of(search.plainly(live, run.settings, query)) for query in queries}
    for candidate, change, taught, objection in zip(fresh, changes, sources, objections, strict=True):
        drafted = live.apply([change])
        after = {query: search.text_of(search.plainly(drafted, run.settings, query)) for query in queries}
        objection = objection or ("no recent search would find it" if after == before else None)
        # Older episodes may have been judged by a policy that the candidate is there to replace.
        start = taught[0].created_at if taught else ""
        pairs = [
            (replace(row, lessons=after[row.query]), replace(row, lessons=before[row.query]))
            for key, row in reversed(rows.items())
            if after.get(row.query) != before.get(row.query)
            and row.created_at >= start
            and key not in candidate.episodes
        ]
        test = await _compare(run, [] if objection else pairs[:MOST_ROWS])
        with store.write() as tx:
            event = _decide(tx, candidate, test, objection)
        if event:
            yield event


def _objection(tx: Transaction, candidate: Lesson, taught: Sequence[Episode]) -> str | None:
    outputs, said = episodes.latest_outputs(tx, candidate.episodes), feedback.given(tx, candidate.episodes)
    if taught and all(each.id in outputs and trust.trusts(each, outputs[each.id]) for each in taught):
        return None
    comments = (item.comment for items in said.values() for item in items)
    return screening.objection(candidate.content, [*(each.input for each in taught), *comments])


async def _compare(run: Run, pairs: Sequence[tuple[Row, Row]]) -> PairedTest:
    test, client = PairedTest(), run.client("generator")
    for number, sides in enumerate(pairs):
        if test.verdict != "undecided" or (number >= FIRST_ROWS and test.mean_gain >= 0):
            break
        row = sides[0]
        critic = Critic(run.client("judge"), row.prompt, "", {row.case.id: row.history})
        try:
            ours, theirs = [(await replay.answer(run, client, row.prompt, side)).text for side in sides]
            scores = [0.0, 0.0] if ours == theirs else [(await critic(row.case, text)).value for text in (ours, theirs)]
        except (UnrecordedCallError, TooLargeError, UnusableReplyError):
            continue
        test.add(candidate=scores[0], baseline=scores[1])
    return test


def _decide(tx: Transaction, candidate: Lesson, test: PairedTest, objection: str | None) -> Event | None:
    if lessons.current(tx, [candidate.id]) != [candidate]:  # a person has decided meanwhile
        return None
    if test.verdict == "worse":
        candidates.reject(tx, candidate, reason := f"It did worse when {test.pairs} episodes were replayed.")
        return Event("rejected", reason, (candidate.id,))
    candidates.allow(tx, [candidate], 0 if objection else candidates.MOST_TOGETHER)
    if objection:
        return Event("set_aside", f"It waits for `afterwit review`, because {objection}.", (candidate.id,))
    return None
