"""`traces`: browsing what was reported."""

import json
from typing import TYPE_CHECKING, Any

import click

from afterwit.cli.browsing import said, when
from afterwit.cli.options import command, command_group
from afterwit.cli.output import Console, brief, indented, table
from afterwit.core.text import count
from afterwit.project import parts

if TYPE_CHECKING:
    from afterwit.workflows.views.hindsight import Detail

_REFLECTION = {
    "pending": "It waits for reflection.",
    "running": "It is being reflected on.",
    "failed": "Reflection failed. `afterwit learn --pending` tries again.",
    "done": "Reflection changed no lesson.",
}


@command_group("traces")
def traces(context: click.Context) -> None:
    """A trace is a task with its outcome, from `learn` or from training. With no command, it lists the latest."""
    if context.invoked_subcommand is None:
        context.invoke(list_traces)


@command(
    "list",
    click.option("--start", "--since", metavar="TIME", help="From this date or time, like 2026-01-31T09:00. In UTC."),
    click.option("--end", "--until", metavar="TIME", help="Up to this date or time, included."),
    click.option("--status", type=click.Choice(["success", "failure", "unknown"], False), help="How the task ended."),
    click.option("--source", metavar="NAME", help="How it began: recall (a search), trace, train or online."),
    click.option("--session", "--session-id", metavar="ID", help="Only this session."),
    click.option("--agent-type", metavar="NAME", help="Only this kind of agent."),
    click.option("--branch", "--git-branch", metavar="NAME", help="Only this git branch."),
    click.option("--limit", type=int, default=50, metavar="N", show_default=True, help="Traces on a page, up to 200."),
    click.option("--cursor", metavar="TEXT", help="Go on from the page that gave this."),
    group=traces,
)
def list_traces(console: Console, **wanted: Any) -> None:
    """List traces, newest first."""
    page = console.part(parts.Overview).traces(**wanted)
    lines = table((item.id, when(item.timestamp), item.status, brief(item.task)) for item in page.traces)
    more = f"\n\nFor more, add --cursor {page.next_cursor}" if page.next_cursor else ""
    filtered = any(value is not None for name, value in wanted.items() if name != "limit")
    nothing = "No trace matches." if filtered else "There are no traces yet. `afterwit learn` reports one."
    console.show(page.to_dict(), lines + more or nothing)


@command("get", click.argument("id"), group=traces)
def get(console: Console, id: str) -> None:
    """Show a trace, what was served for it, and what it taught."""
    found = console.part(parts.Overview).trace(id)
    console.show(found.to_dict(), lambda: _described(found))


def _described(trace: "Detail") -> str:
    head = trace.summary
    session = f", session {head.session_id}" if head.session_id else ""
    served = table(
        (link.lesson.id, link.tier or "no credit", "applied" if link.applied else "shown", said(link.lesson))
        for link in trace.served
    )
    erased = f"\n{count(trace.missing, 'lesson')} erased since." if trace.missing else ""
    learned = table((item.id, f"v{item.version}", item.status, said(item)) for item in trace.learned)
    reflection = "" if learned and trace.reflection == "done" else _REFLECTION.get(trace.reflection or "", "")
    parts = {
        "Task": head.task,
        "Steps": table((step["step"], brief(_action(step))) for step in trace.steps),
        "Output": trace.output,
        "Comment": trace.comment,
        "Details": table((name, _text(value)) for name, value in trace.metadata.items()),
        f"Served from version {trace.version}": (served + erased).strip() or "Nothing.",
        "Learned": "\n".join(filter(None, (learned, reflection, trace.problem))) or "Nothing.",
    }
    title = f"{head.id}: {head.status}, {when(head.timestamp)} UTC{session}"
    return "\n\n".join([title, *(f"{name}\n{indented(text)}" for name, text in parts.items() if text)])


def _action(step: dict[str, Any]) -> str:
    rest = {name: value for name, value in step.items() if name not in ("step", "action") and value != step["action"]}
    return f"{_text(step['action'])} {_text(rest) if rest else ''}"


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
