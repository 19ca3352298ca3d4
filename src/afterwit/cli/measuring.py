"""`impact`, `why` and `autopilot`."""

import json
import math
from collections.abc import Iterator

import click

from afterwit.cli.options import command
from afterwit.cli.output import Console, brief, indented, table
from afterwit.core.text import count
from afterwit.impact.report import Effect, Impact
from afterwit.project import parts
from afterwit.workflows.experiments.impact import FALSE_DISCOVERY_RATE, WINDOW_HOURS
from afterwit.workflows.views.why import LessonUsed, Story, ToolUse

MOST_UNPROVEN = 10


@command(
    "impact",
    click.option(
        "--false-discovery-rate",
        type=float,
        default=FALSE_DISCOVERY_RATE,
        show_default=True,
        metavar="N",
        help="The share of the lessons' verdicts that may be wrong.",
    ),
    click.option(
        "--window-hours",
        type=float,
        default=WINDOW_HOURS,
        show_default=True,
        metavar="N",
        help="How long a task's score is waited for.",
    ),
    click.option("--retire", is_flag=True, help="Retire the harmful lessons now, ahead of the next automatic check."),
    click.option("--all", "every", is_flag=True, help="List every unproven lesson."),
)
def impact(console: Console, false_discovery_rate: float, window_hours: float, retire: bool, every: bool) -> None:
    """It needs `afterwit tune --measure true`. Look as often as you like: it does not raise the error rate."""
    found = console.part(parts.Measuring).impact(
        false_discovery_rate=false_discovery_rate, window_hours=window_hours, retire=retire
    )
    console.show(found.to_dict(), lambda: "\n".join(_impact(found, every=every)))


@command("why", click.argument("episode"))
def why(console: Console, episode: str) -> None:
    """EPISODE is the id that a search or a resolve gave, or your own key or session for it."""
    story = console.part(parts.Measuring).why(episode)
    console.show(story.to_dict(), lambda: "\n".join(_story(story)))


@command("autopilot")
def autopilot(console: Console) -> None:
    """It needs the settings autopilot and background_model. With no server, run it from cron."""
    turn = console.part(parts.Measuring).autopilot()
    rows = [
        (
            event.kind.replace("_", " "),
            " ".join(filter(None, (event.prompt, *event.lessons, event.experiment))),
            event.text,
        )
        for event in turn.events
    ]
    lines = "\n".join(f"{kind} {subject}".strip() + f": {text}" for kind, subject, text in rows)
    console.show(turn.to_dict(), lines or "Nothing to do yet.")


def _impact(found: Impact, *, every: bool) -> Iterator[str]:
    if not found.measuring:
        yield "Measuring is off. `afterwit tune --measure true` withholds lessons from a small share of tasks."
    if found.tasks:
        yield from _playbook(found)
        yield from _lessons(found, every=every)
    elif found.measuring:
        yield "No task has been measured yet. Search for lessons, and report how each task went."


def _playbook(found: Impact) -> Iterator[str]:
    effect = found.playbook
    claim = {"helps": "helps", "harms": "harms", "unproven": "is not yet shown to help or harm"}[effect.verdict]
    yield f"The playbook {claim}: {_points(effect)}, in points of 100 with a 95% interval."
    for side, mean, tasks in (
        ("With", effect.mean_with, effect.shown),
        ("Without", effect.mean_without, effect.withheld),
    ):
        yield f"  {side} it: {count(tasks, 'scored task')}" + ("" if mean is None else f", mean {mean:.1%}")
    if effect.more_tasks is not None and effect.planned_gap:
        yield f"  An effect of {effect.planned_gap * 100:.0f} points would show after {_wait(effect, found)}."
    if effect.uneven:
        yield "  One side reports its outcome less often, so the worst is assumed of each missing score."
    if found.waiting:
        yield f"  Waiting for late scores: {count(found.waiting, 'recent task')}. --window-hours sets how long."


def _lessons(found: Impact, *, every: bool) -> Iterator[str]:
    proven = [item for item in found.lessons if item.effect.verdict != "unproven"]
    unproven = [item for item in found.lessons if item.effect.verdict == "unproven" and item.status == "live"]
    listed = [*proven, *(unproven if every else unproven[:MOST_UNPROVEN])]
    if not listed:
        return
    yield f"\nLessons, at a false-discovery rate of {found.false_discovery_rate * 100:g}%:"
    rows = [
        (
            item.effect.verdict + ("" if item.status == "live" else f", {item.status}"),
            item.id,
            _points(item.effect),
            f"{item.effect.shown:,}/{item.effect.withheld:,}",
            _wait(item.effect, found),
            brief(item.content, 60),
        )
        for item in listed
    ]
    yield indented(table([("verdict", "lesson", "effect", "shown/withheld", "needs", "text"), *rows]))
    if hidden := len(proven) + len(unproven) - len(listed):
        yield f"  And {hidden:,} more unproven. --all lists them."
    if found.retired:
        yield f"Retired {', '.join(found.retired)}. `afterwit delta restore ID` brings one back."
    elif any(item.effect.verdict == "harms" and item.status == "live" for item in proven):
        yield "Harmful lessons retire as more feedback comes in, or now with --retire."


def _points(effect: Effect) -> str:
    gain = "unknown" if effect.gain is None else f"{effect.gain * 100:+.1f}"
    return f"{gain} ({effect.low * 100:+.1f} to {effect.high * 100:+.1f})"


def _wait(effect: Effect, found: Impact) -> str:
    if effect.more_tasks is None:
        return ""
    tasks = int(float(f"{effect.more_tasks:.2g}"))
    days = f" ({count(math.ceil(tasks / found.daily_tasks), 'day')})" if found.daily_tasks else ""
    return f"about {tasks:,} more tasks{days}"


def _story(story: Story) -> Iterator[str]:
    yield f"Episode {story.id}{f', key {story.key}' if story.key else ''}, {story.created_at[:19]} UTC"
    yield f"Input:\n{indented(story.input)}"
    for prompt in story.prompts:
        yield f"Prompt {prompt.slug}, version {prompt.version}{_within(prompt.experiment)}:\n{indented(prompt.text)}"
    for search in story.searches:
        without = ", drawn to go without it" if search.without_playbook else ""
        yield f"Playbook version {search.version}{_within(search.experiment)}{without}: {brief(search.query, 60)}"
    if story.lessons:
        yield indented(table((lesson.id, _part(lesson), _text(lesson)) for lesson in story.lessons))
    yield f"Model: {story.model or 'not reported'}"
    if story.tool_calls:
        yield "Tool calls:\n" + indented(table(map(_call, story.tool_calls)))
    if story.other_steps:
        yield f"Other steps: {story.other_steps:,}. `afterwit traces` shows them."
    yield f"Output:\n{indented(story.output or '(not reported)')}"
    for item in story.feedback:
        votes = "helpful" if item.helpful else "harmful" if item.harmful else "no score"
        yield f"Feedback, {item.key}: {votes if item.score is None else f'{item.score:g}'}. {item.comment}".strip()


def _within(experiment: str | None) -> str:
    return f", in the experiment {experiment}" if experiment else ""


def _part(lesson: LessonUsed) -> str:
    part = "withheld" if lesson.withheld else "applied" if lesson.applied else "shown"
    return part + (", changed since" if lesson.changed and lesson.content else "")


def _text(lesson: LessonUsed) -> str:
    return "(erased)" if lesson.content is None else " -> ".join(filter(None, (lesson.content, lesson.answer)))


def _call(call: ToolUse) -> tuple[str, str, str]:
    intent = call.step.get("intent")
    given = intent.get("params") if isinstance(intent, dict) else call.step
    return call.tool, call.code or ("failed" if call.failed else "ok"), brief(json.dumps(given, ensure_ascii=False))
