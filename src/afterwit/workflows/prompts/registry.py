"""Keeping prompts. A new version is not live until it is promoted."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from afterwit.core import ids
from afterwit.core.credit import METRIC
from afterwit.core.errors import InputError
from afterwit.experiments import Metric
from afterwit.prompts import check_slug, check_template, diff
from afterwit.stats import estimate
from afterwit.store import Transaction, experiments, exposures, prompts, webhooks
from afterwit.store.prompts import Prompt, PromptVersion
from afterwit.workflows.experiments import metrics, trials
from afterwit.workflows.workspace import Workspace

RECENT_SCORES = 20_000


@dataclass(frozen=True, slots=True)
class Measured:
    """One version's mean on one metric, in the metric's units, with its 95% interval."""

    version: int
    metric: str
    count: int
    mean: float
    low: float
    high: float


def create(workspace: Workspace, slug: str, text: str, description: str, locked: Sequence[str]) -> PromptVersion:
    check_slug(slug)
    redact = workspace.redactor()
    text, locked = _cleaned(workspace, text, locked)
    with workspace.store.write() as tx:
        if prompts.listed(tx, slug):
            raise InputError(f"The prompt '{slug}' exists. `afterwit prompt edit {slug}` adds a version.")
        prompts.save(tx, Prompt(slug=slug, description=redact(description)))
        return prompts.add_version(tx, slug, text, parent=0, locked=locked, source="user", note="")


def edit(
    workspace: Workspace, slug: str, text: str | None, locked: Sequence[str] | None, note: str, *, promote: bool
) -> PromptVersion:
    live = version(workspace, slug, None)
    text, locked = _cleaned(workspace, live.text if text is None else text, live.locked if locked is None else locked)
    if (text, locked) == (live.text, live.locked):
        raise InputError(f"That is the same as version {live.number}, which is live.")
    note = workspace.redactor()(note)
    with workspace.store.write() as tx:
        new = prompts.add_version(tx, slug, text, parent=live.number, locked=locked, source="user", note=note)
        if promote:
            serve_within(tx, slug, new.number)
    return new


def listed(workspace: Workspace) -> list[Prompt]:
    with workspace.store.write() as tx:
        for prompt in prompts.listed(tx):
            trials.current(tx, prompt.slug, ids.now())
        return prompts.listed(tx)


def version(workspace: Workspace, slug: str, number: int | None) -> PromptVersion:
    with workspace.store.write() as tx:
        trials.current(tx, slug, ids.now())
        return prompts.version(tx, slug, number)


def history(workspace: Workspace, slug: str) -> list[PromptVersion]:
    with workspace.store.read() as tx:
        return prompts.versions(tx, prompts.get(tx, slug).slug)


def difference(workspace: Workspace, slug: str, old: int | None, new: int | None) -> str:
    after = history(workspace, slug)[-1] if new is None else version(workspace, slug, new)
    before = version(workspace, slug, after.parent or after.number if old is None else old)
    return diff(_with_locks(before), _with_locks(after), f"{slug} v{before.number}", f"{slug} v{after.number}")


def promote(workspace: Workspace, slug: str, number: int) -> PromptVersion:
    with workspace.store.write() as tx:
        serve_within(tx, slug, number)
        return prompts.version(tx, slug)


def rollback(workspace: Workspace, slug: str) -> PromptVersion:
    """Undo the last thing that changed what users get: a canary if one is open, and else the last promotion."""
    with workspace.store.write() as tx:
        now, was_open = ids.now(), experiments.open_on(tx, prompts.get(tx, slug).slug)
        if was_open and not was_open.plan["shadow"]:
            experiments.save(tx, ended := trials.ended(was_open, "rolled_back", "Rolled back by hand.", now))
            trials.announce(tx, ended)
            return prompts.version(tx, slug)
        prompt = prompts.get(tx, slug)
        if not prompt.trail:
            raise InputError(f"No version of '{slug}' was live before version {prompt.live}.")
        serve_within(tx, slug, prompt.trail[-1])
        prompts.save(tx, replace(prompt, live=prompt.trail[-1], trail=prompt.trail[:-1]))
        webhooks.announce(tx, "prompt.rolled_back", prompt=prompt.slug, withdrawn=prompt.live, live=prompt.trail[-1])
        return prompts.version(tx, slug)


def serve_within(tx: Transaction, slug: str, number: int) -> None:
    """An experiment ends when its baseline is no longer live."""
    stored = experiments.open_on(tx, prompts.get(tx, slug).slug)
    prompts.serve(tx, slug, number)
    if stored and number != stored.baseline:
        experiments.save(tx, trials.ended(stored, "concluded", f"Version {number} was put live.", ids.now()))


def series(tx: Transaction, slug: str) -> dict[tuple[int, Metric], list[float]]:
    """The recent scores of each version on each metric, oldest first."""
    known, found = metrics.known(tx), defaultdict(list)
    for row in exposures.scores(tx, slug, RECENT_SCORES):
        if metric := known.get(row.key.removeprefix(METRIC)):
            found[row.version, metric].append(row.score)
    return found


def measured(workspace: Workspace, slug: str) -> list[Measured]:
    with workspace.store.read() as tx:
        found = series(tx, prompts.get(tx, slug).slug)
    rows = []
    for (number, metric), scores in found.items():
        score = estimate(scores)
        low, high = sorted(map(metric.value, (score.low, score.high)))
        rows.append(Measured(number, metric.name, score.count, metric.value(score.mean), low, high))
    return sorted(rows, key=lambda row: (row.version, row.metric))


def _cleaned(workspace: Workspace, text: str, locked: Sequence[str]) -> tuple[str, tuple[str, ...]]:
    locked = [locked] if isinstance(locked, str) else locked
    check_template(text, locked)
    redact = workspace.redactor()
    return redact(text), tuple(dict.fromkeys(map(redact, locked)))


def _with_locks(shown: PromptVersion) -> str:
    return "\n".join([shown.text, *(f"[locked] {passage}" for passage in shown.locked)])
