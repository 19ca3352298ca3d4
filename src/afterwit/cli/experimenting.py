"""`experiment`."""

from dataclasses import asdict
from typing import Any

import click

from afterwit.cli.batches import watched
from afterwit.cli.optimizing import SHARED, field_options
from afterwit.cli.options import FunctionName, command, setting_options, shared_options
from afterwit.cli.output import Console, table
from afterwit.cli.prompting import number
from afterwit.core.errors import InputError
from afterwit.core.text import count
from afterwit.experiments import Plan
from afterwit.project import parts
from afterwit.workflows.experiments.experiment import Experiment

_id = click.argument("name", metavar="ID|PROMPT")


@click.group("experiment")
@shared_options
def experiment() -> None:
    """Look as often as you like: it does not raise the error rate."""


@command(
    "start",
    click.argument("slug", required=False),
    click.option("--candidate", type=click.IntRange(0, 2**31 - 1), metavar="N", help="The version to try."),
    click.option("--add", multiple=True, metavar="RULE", help="Try the live playbook with this rule."),
    click.option("--retire", multiple=True, metavar="ID", help="Try the live playbook without this lesson."),
    click.option("--metric", metavar="NAME", help="What is to improve.  [default: outcome]"),
    click.option("--guardrail", multiple=True, metavar="NAME[=N]", help="A metric that may get at most N worse."),
    click.option("--missing", type=float, metavar="N", help="The value of a user who gives none. Default: left out."),
    field_options(
        Plan(),
        shadow="Serve nobody the candidate. `experiment score` then tries it on live inputs.",
        affected_only="On the playbook: count only the searches that the candidate changes.",
        approval="Let a winner wait for `experiment approve`.",
        ramp_after="Scored users of the candidate before the next weight. 0 never ramps.",
        weight_when_ahead="The least percentage of new users while the candidate leads.",
        window_hours="How long a user's feedback is waited for.",
        wait_for_window="Count no gain while feedback can still be revised.",
        max_days="When it ends as undecided.",
        **SHARED,
    ),
    click.option("--expected-gain", type=float, metavar="N", help="For the estimate.  [default: 0.05]"),
    click.option("--daily-users", type=float, metavar="N", help="Scored users a day. Default: from recent feedback."),
    click.option("--dry-run", is_flag=True, help="Say how long it would take, and start nothing."),
    group=experiment,
)
def start(
    console: Console,
    slug: str | None,
    candidate: int | None,
    add: list[str],
    retire: list[str],
    guardrail: list[str],
    dry_run: bool,
    **options: Any,
) -> None:
    """Try a version of the prompt SLUG, or with no SLUG of the playbook, against the live one."""
    project, named = console.part(parts.Experimenting), (item.partition("=") for item in guardrail)
    options["guardrails"] = {name: number(name, text) if text else None for name, _, text in named}
    outlook = project.plan_experiment(slug, **options)
    if dry_run:
        return console.show({"outlook": asdict(outlook)}, str(outlook))
    if (candidate is None) != bool(add or retire) or (slug and candidate is None):
        raise InputError("Name a version with --candidate. For the playbook, --add or --retire makes one instead.")
    candidate = project.draft(add=add, retire=retire) if candidate is None else candidate
    return _show(console, project.start_experiment(slug, candidate=candidate, **options))


@command("list", group=experiment)
def list_experiments(console: Console) -> None:
    """List the experiments, newest first."""
    found = console.part(parts.Experimenting).experiments()
    text = table((item.id, _subject(item), item.status, item.verdict, count(item.users, "user")) for item in found)
    console.show({"experiments": [item.to_dict() for item in found]}, text or "No experiments yet.")


@command("show", _id, group=experiment)
def show(console: Console, name: str) -> None:
    """Show the evidence and the verdict."""
    _show(console, console.part(parts.Experimenting).experiment(name))


@command("pause", _id, group=experiment)
def pause(console: Console, name: str) -> None:
    """Serve everyone the live version for now."""
    _show(console, console.part(parts.Experimenting).pause_experiment(name))


@command("resume", _id, group=experiment)
def resume(console: Console, name: str) -> None:
    """Go on, with each user in the same arm as before."""
    _show(console, console.part(parts.Experimenting).resume_experiment(name))


@command("conclude", _id, group=experiment)
def conclude(console: Console, name: str) -> None:
    """End it, and keep the live version."""
    _show(console, console.part(parts.Experimenting).conclude_experiment(name))


@command("approve", _id, group=experiment)
def approve(console: Console, name: str) -> None:
    """Promote a candidate that has won and waits."""
    _show(console, console.part(parts.Experimenting).approve_experiment(name))


@command(
    "score",
    _id,
    click.option("--metric", type=FunctionName(plain=True), help="FILE.py:FUNCTION. Default: a model judges."),
    click.option("--objective", default="", metavar="TEXT", help="What the judge looks for."),
    setting_options("model", "judge_model", "base_url", "max_calls", "max_tokens", "max_cost"),
    click.option("--yes", "-y", is_flag=True, help="Go above a default limit if the estimate needs it."),
    click.option("--dry-run", is_flag=True, help="Show the estimate, and call nothing."),
    group=experiment,
)
def score(console: Console, name: str, **given: Any) -> None:
    """Score a shadow experiment on the live inputs that wait. The model gets no tools."""
    with watched(console, given) as arguments:
        scored = console.part(parts.Experimenting).score_shadow(name, **arguments)
    _show(console, scored)


@command(
    "metric",
    click.argument("name", required=False),
    click.option("--range", "bounds", type=(float, float), default=(0, 1), metavar="LOW HIGH", help="[default: 0 1]"),
    click.option("--minimize", is_flag=True, help="Lower is better. A value above the range counts as its top."),
    group=experiment,
)
def metric(console: Console, name: str | None, bounds: tuple[float, float], minimize: bool) -> None:
    """Declare a metric, once and for good. With no NAME, list them."""
    project = console.part(parts.Experimenting)
    found = (
        [project.declare_metric(name, *bounds, "minimize" if minimize else "maximize")] if name else project.metrics()
    )
    text = table((item.name, f"{item.low:g} to {item.high:g}", item.direction) for item in found)
    console.show({"metrics": [asdict(item) for item in found]}, text)


def _subject(shown: Experiment) -> str:
    return f"{shown.prompt or 'the playbook'} v{shown.candidate} against v{shown.baseline}"


def _show(console: Console, shown: Experiment) -> None:
    def mean(value: float | None, users: int) -> str:
        return "no scores" if value is None else f"{value:.3g} ({count(users, 'user')})"

    rows = [
        (
            item.metric,
            f"baseline {mean(item.baseline_mean, item.baseline_users)}",
            f"candidate {mean(item.candidate_mean, item.candidate_users)}",
            f"evidence {item.evidence_for:.3g} for, {item.evidence_against:.3g} against",
        )
        for item in shown.readings
    ]
    serving = f", serving {shown.weight:g}% of new users" if shown.weight else ""
    lines = [f"{shown.id}: {_subject(shown)}. It is {shown.status.replace('_', ' ')}{serving}.", table(rows)]
    lines += [f"Verdict: {shown.verdict}. {shown.reason}", "" if shown.ended_at else str(shown.outlook)]
    console.show(shown.to_dict(), "\n".join(filter(None, lines)))
