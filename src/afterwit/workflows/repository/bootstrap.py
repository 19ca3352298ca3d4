"""Bootstrap: survey a repository, let a model read the best of it, and merge the result as one version."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from afterwit import identity
from afterwit.bootstrap import distilling, ledger
from afterwit.bootstrap.findings import SECTIONS, Block, Finding
from afterwit.bootstrap.merging import Merge, Merger
from afterwit.bootstrap.plan import Cut, Plan
from afterwit.bootstrap.plan import plan as make_plan
from afterwit.bootstrap.posted import Posted
from afterwit.bootstrap.survey import Survey
from afterwit.core.errors import InputError, first_line
from afterwit.core.lessons import Lesson, rule_key
from afterwit.core.text import digest
from afterwit.learning.scoring import each
from afterwit.models import BudgetError, ModelError, Tokens, TransientError, Usage, charge
from afterwit.models.budget import prompt_tokens
from afterwit.store import Transaction, lessons, playbook, projects
from afterwit.workflows.forecast import Forecast
from afterwit.workflows.runs import Run

SENT = "sent"
TOKENS_PER_BLOCK = 120
"""What the estimate expects a model to write about one block."""


@dataclass(frozen=True, kw_only=True)
class BootstrapReport:
    path: Path | None
    plan: Plan
    added: list[Lesson]
    updated: list[Lesson]
    retired: list[Lesson]
    unchanged: int
    left_alone: int
    """Lessons that the repository still states, and that someone had retired, rewritten or erased."""
    version: int | None
    """None if nothing was written."""
    dry_run: bool
    read: Mapping[str, int]
    skipped: Mapping[str, int]
    cuts: list[Cut]
    notes: list[str]
    blocks: int
    found: int
    model: str | None
    refused: int
    """The model's lessons that did not rest on what it was shown."""
    estimate: Forecast | None
    usage: Usage
    stopped: str | None
    """Why the model left some blocks unread. The same call goes on with those."""
    seconds: float

    @property
    def by_section(self) -> dict[str, int]:
        return dict.fromkeys(SECTIONS, 0) | Counter(lesson.section for lesson in self.added)

    def to_dict(self) -> dict[str, Any]:
        same = "unchanged left_alone version dry_run read skipped notes model refused stopped".split()
        return {
            "success": self.stopped is None,
            "blocks_received": self.blocks,
            "patterns_extracted": self.found,
            "patterns_after_dedup": len(self.added),
            "compression_percentage": round(100 * max(0, 1 - self.found / self.blocks)) if self.blocks else 0,
            "by_section": self.by_section,
            "analysis_time_seconds": round(self.seconds, 2),
            "repo_path": self.path and str(self.path),
            **asdict(self.plan),
            **{name: list(map(_shown, getattr(self, name))) for name in ("added", "updated", "retired")},
            **{name: getattr(self, name) for name in same},
            "cuts": list(map(asdict, self.cuts)),
            "estimate": self.estimate and self.estimate.to_dict(),
            "usage": self.usage.to_dict(),
        }


@dataclass
class _Reading:
    """What a model made of the blocks."""

    model: str | None = None
    estimate: Forecast | None = None
    found: dict[str, list[Finding]] = field(default_factory=dict)
    refused: int = 0
    stopped: str | None = None
    outage: bool = False


async def bootstrap(
    run: Run, path: Path | None, plan: Plan, *, merge: bool, use_model: bool, dry_run: bool
) -> BootstrapReport:
    started = time.monotonic()
    root = identity.checkout_root(Path.cwd()) if path is None else path.expanduser().resolve()
    if not root.is_dir():
        raise InputError(f"{root} is not a folder. Point --repo-path at a repository.")
    # All worktrees of a repository are one origin.
    origin = digest(str(identity.project_root(root) / root.relative_to(identity.checkout_root(root))))[:12]
    survey = await asyncio.to_thread(Survey, root, plan, run.redact, run.progress)
    reading = _Reading()
    batches = _batches(run, survey, plan, origin, reading) if use_model else []
    if batches and not dry_run:
        await _read(run, survey, origin, batches, reading)
    settled = _settle(run, survey, origin, reading, plan, merge=merge, dry_run=dry_run)
    return settled(
        path=root,
        read={"files": survey.files, "bytes": survey.bytes, "commits": survey.commits},
        skipped=dict(survey.tree.skipped),
        blocks=len(survey.blocks),
        seconds=time.monotonic() - started,
    )


async def bootstrap_sent(run: Run, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The same, as a job, for the `blocks` of text that a server was sent. They never retire a lesson."""
    started, blocks, reading = time.monotonic(), arguments["blocks"], _Reading()
    planned = make_plan("hybrid", arguments.get("thoroughness", "medium"))
    survey = await asyncio.to_thread(Posted, blocks, run.redact)
    if batches := _batches(run, survey, planned, SENT, reading):
        await _read(run, survey, SENT, batches, reading)
    settled = _settle(run, survey, SENT, reading, planned, merge=True, dry_run=False)
    if reading.outage:  # what was read is kept, and the job comes again for the rest
        raise TransientError(str(reading.stopped))
    return settled(path=None, read={}, skipped={}, blocks=len(blocks), seconds=time.monotonic() - started).to_dict()


def _settle(
    run: Run, survey: Survey, origin: str, reading: _Reading, plan: Plan, *, merge: bool, dry_run: bool
) -> Callable[..., BootstrapReport]:
    """Merge what was found. The report still lacks what was read."""
    store, version, most = run.workspace.store, None, plan.budget.max_lessons
    with store.read() if dry_run else store.write() as tx:
        merger = Merger(survey, origin, {lesson.id: lesson for lesson in lessons.current(tx)})
        found = merger.findings([finding for group in reading.found.values() for finding in group])
        exclusive = not merge and bool(found) and most > 0 and not reading.stopped
        holders = ledger.holders(tx, (rule_key(finding.content) for finding in found.values()))
        merged = merger.merge(found, most, holders=holders, erased=ledger.erased(tx), exclusive=exclusive)
        written: Sequence[Lesson] = [change.after[0] for change in merged.changes]
        if not dry_run:
            published = playbook.publish(tx, merged.changes, "bootstrap")
            version, written = published.version, published.written
            ledger.note_lessons(tx, (lesson.id for lesson in written if lesson.id in found))
            _remember(tx, reading, merger, merged, most)
    if not (merge or exclusive):
        survey.notes.append("The playbook was not replaced, because this run found nothing or did not finish.")
    if merged.over_budget:
        survey.cuts.append(Cut("max_lessons", most, f"{len(merged.over_budget):,} of the lessons"))
    was_live = {key for key, lesson in merger.current.items() if lesson.status != "retired"}
    return partial(
        BootstrapReport,
        plan=plan,
        unchanged=merged.unchanged,
        left_alone=merged.left_alone,
        version=version,
        dry_run=dry_run,
        cuts=survey.cuts,
        notes=survey.notes,
        found=len(merged.chosen),
        model=reading.model,
        refused=reading.refused,
        estimate=reading.estimate,
        usage=run.meter.usage,
        stopped=reading.stopped,
        added=[lesson for lesson in written if lesson.status != "retired" and lesson.id not in was_live],
        updated=[lesson for lesson in written if lesson.status != "retired" and lesson.id in was_live],
        retired=[lesson for lesson in written if lesson.status == "retired" and lesson.id in was_live],
    )


def _batches(run: Run, survey: Survey, plan: Plan, origin: str, reading: _Reading) -> list[list[Block]]:
    """The budget is spent on the best blocks, read before or not, so a second run does not go on to the next best."""
    if not (run.settings.reflector_model or run.settings.model):
        return []
    model, budget = run.model(distilling.ROLE), plan.budget
    if model.small:
        survey.notes.append(f"{model.name} is too small to write lessons, so it was not used.")
        return []
    reading.model = model.name
    best = distilling.best(survey.blocks, budget.source_tokens)
    if left_out := len(survey.blocks) - len(best):
        survey.cuts.append(Cut("source_tokens", budget.source_tokens, f"{left_out:,} of the blocks for the model"))
    with run.workspace.store.read() as tx:
        unread = ledger.unread(tx, origin, map(distilling.key_of, best), budget.max_lessons)
    batches = distilling.batches(block for block in best if distilling.key_of(block) in unread)
    sizes = [Tokens(input=prompt_tokens(distilling.request(b)), output=TOKENS_PER_BLOCK * len(b)) for b in batches]
    reading.estimate = Forecast(
        calls=len(sizes),
        tokens=sum(size.total for size in sizes),
        cost=sum(charge(model, size) for size in sizes),
        paid=model.paid,
        price_known=not model.paid or all(model.price(size) is not None for size in sizes),
        limits=run.meter.limits,
    )
    return batches


async def _read(run: Run, survey: Survey, origin: str, batches: list[list[Block]], reading: _Reading) -> None:
    if run.approve and reading.estimate and run.approve(reading.estimate):
        run.meter.limits = reading.estimate.needed
    answers: dict[int, dict[str, list[Finding]]] = {}
    try:
        async with run.job("bootstrap", origin):
            client = run.client(distilling.ROLE)

            async def work(number: int) -> None:
                try:
                    answers[number], refused = await distilling.distil(client, batches[number])
                    reading.refused += refused
                except ModelError as error:
                    if error.fatal:
                        raise
                    reading.stopped = run.redact(first_line(error))
                    reading.outage |= isinstance(error, TransientError)
                run.progress("Asking the model", len(answers), len(batches))

            await each(range(len(batches)), work, client.concurrency)
    except BudgetError as error:
        reading.stopped = str(error)
    for number in sorted(answers):
        for key, found in answers[number].items():
            reading.found[key] = list(filter(survey.is_fit, found))
            reading.refused += len(found) - len(reading.found[key])


def _remember(tx: Transaction, reading: _Reading, merger: Merger, merged: Merge, most: int) -> None:
    live = projects.state(tx).live_version
    for key, found in reading.found.items():
        cut = most if merged.over_budget.intersection(map(merger.id_of, found)) else None
        ledger.note_block(tx, merger.origin, key, version=live if found else 0, cut_at=cut)


def _shown(lesson: Lesson) -> dict[str, Any]:
    fields = {name: getattr(lesson, name) for name in ("id", "content", "section", "domain")}
    return fields | {"evidence": lesson.details.get("evidence", [])}
