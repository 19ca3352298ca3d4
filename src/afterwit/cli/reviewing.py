"""`review`."""

import sys
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from afterwit.cli.options import command, command_group
from afterwit.cli.output import Console, brief, indented
from afterwit.core.text import count
from afterwit.project import parts

if TYPE_CHECKING:
    from afterwit.workflows.playbook.review import Reviewed, Waiting

NOTHING = "Nothing waits for review."
_ids = click.argument("ids", nargs=-1, required=True, metavar="ID...")
_reason = click.option("--reason", default="", metavar="TEXT", help="Why, for the history.")


@command_group("review")
def review(context: click.Context) -> None:
    """On a terminal it asks about each in turn. Elsewhere it lists them."""
    if context.invoked_subcommand is not None:
        return
    console: Console = context.obj
    project = console.part(parts.Reviewing)
    items = project.waiting()
    if items and not console.json and sys.stdin.isatty() and console.stdout.isatty():
        _ask(console, project, items)
    else:
        _list(console, items)


@command("list", group=review)
def list_(console: Console) -> None:
    """List what waits, and ask nothing."""
    _list(console, console.part(parts.Reviewing).waiting())


@command("approve", _ids, _reason, group=review)
def approve(console: Console, ids: tuple[str, ...], reason: str) -> None:
    """Approve all of these, or none if one does not wait."""
    _report(console, console.part(parts.Reviewing).approve(ids, reason=reason))


@command("reject", _ids, _reason, group=review)
def reject(console: Console, ids: tuple[str, ...], reason: str) -> None:
    """Reject all of these, or none if one does not wait."""
    _report(console, console.part(parts.Reviewing).reject(ids, reason=reason))


@command("draft", _ids, group=review)
def draft(console: Console, ids: tuple[str, ...]) -> None:
    """Make an unserved version with these pending lessons live, for an experiment to decide."""
    version = console.part(parts.Reviewing).draft_pending(ids)
    console.show({"version": version}, f"Try it with `afterwit experiment start --candidate {version}`.")


def _list(console: Console, items: Sequence["Waiting"]) -> None:
    hint = f"{count(len(items), 'item')}. Decide with `afterwit review approve ID...` or `reject ID...`."
    text = "\n\n".join([*map(_described, items), hint]) if items else NOTHING
    console.show({"waiting": [asdict(item) for item in items], "count": len(items)}, text)


def _ask(console: Console, project: "parts.Reviewing", items: Sequence["Waiting"]) -> None:
    for number, item in enumerate(items, 1):
        # What was just decided, here or by someone else, may have settled or changed it.
        if not (now := next((each for each in project.waiting() if each.id == item.id), None)):
            continue
        console.show(None, f"\n{number} of {len(items)}: {_described(now)}")
        question, keys = "[a]pprove, [r]eject, [s]kip or [q]uit", click.Choice(list("arsq"), case_sensitive=False)
        answer = click.prompt(question, "s", type=keys, show_choices=False, err=True)
        if answer == "q":
            return
        if answer != "s":
            _report(console, (project.approve if answer == "a" else project.reject)([now.id]))


def _described(item: "Waiting") -> str:
    """The text is never shortened: what is hidden cannot be judged."""
    lines = [f"| {line}" for line in item.text.splitlines()] + [item.why]
    if item.lesson and item.lesson.status == "pending":
        lines += [f"Reason given: {brief(item.lesson.reason, 300)}"] if item.lesson.reason else []
        lines += [f"From the trace {key}" for key in item.lesson.episodes[:3]]
    lines += [f"Replaces {old.id}: {brief(old.content, 300)}" for old in item.replaces]
    lines += [f"Approve: {item.if_approved}", f"Reject:  {item.if_rejected}"]
    return f"{item.id} ({item.kind})\n" + indented("\n".join(lines))


def _report(console: Console, done: "Reviewed") -> None:
    word = "Approved" if done.approved else "Rejected"
    lines = (f"{word} {item.id}. {item.if_approved if done.approved else item.if_rejected}" for item in done.items)
    console.show(asdict(done), "\n".join(lines))
