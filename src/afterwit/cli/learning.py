"""`learn` and `erase`."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from afterwit.cli.batches import usage_line
from afterwit.cli.options import command, setting_options
from afterwit.cli.output import Console
from afterwit.core.errors import InputError, RunError
from afterwit.core.text import count
from afterwit.exchange.traces import WrittenTrace, checked_trace, read_traces
from afterwit.files import read_stdin, read_text
from afterwit.workflows.memory.learn import Learned

_SETTINGS = ("model", "base_url", "reflector_model", "max_calls", "max_tokens", "max_cost")


def _listed(context: click.Context, option: click.Parameter, value: str | None) -> list[str] | None:
    return None if value is None else [item.strip() for item in value.split(",") if item.strip()]


def _one_outcome(context: click.Context, option: click.Parameter, given: tuple[bool, ...]) -> bool | None:
    if len(set(given)) > 1:
        raise InputError("Give --success or --failure, not both.")
    return given[0] if given else None


@command(
    "learn",
    click.option("--task", metavar="TEXT", help="What the agent was asked to do."),
    click.option("--success/--failure", multiple=True, callback=_one_outcome, help="How it ended."),
    click.option("--output", metavar="TEXT", help="What came of it, or what was found out."),
    click.option("--error", metavar="TEXT", help="What went wrong."),
    click.option("--pin-session", metavar="ID", help="Credit the searches pinned to this session."),
    click.option("--retrieval-id", metavar="UUID", help="Credit this search."),
    click.option("--applied-log-ids", metavar="1,2", callback=_listed, help="The hits that were used, by log id."),
    click.option("--applied", metavar="ID,ID", callback=_listed, help="The same, by lesson id."),
    click.option("--helpful", metavar="ID,ID", callback=_listed, help="Vote for these lessons."),
    click.option("--harmful", metavar="ID,ID", callback=_listed, help="Vote against these lessons."),
    click.option("--domain", metavar="NAME", help="For the lessons that are learned."),
    click.option("--user", metavar="ID", help="The end user, so that `erase --user` can find this trace."),
    click.option(
        "--untrusted", is_flag=True, default=None, help="It holds a stranger's text, so its lessons wait for review."
    ),
    click.option("--git-commit", metavar="HASH", help="Kept with the trace."),
    click.option("--git-branch", metavar="NAME", help="Kept with the trace, for `traces list --branch`."),
    click.option("--git-context", is_flag=True, default=None, help="Read both from this repository."),
    click.option("--example", is_flag=True, help="Also serve a successful output as a worked example."),
    click.option("--transcript", type=click.Path(path_type=Path), help="A trace as JSON, or many as JSON Lines."),
    click.option("--stdin", is_flag=True, help="Read that JSON from standard input."),
    click.option("--reflect/--no-reflect", default=True, help="Ask the model now, or let the trace wait."),
    click.option("--pending", is_flag=True, help="Reflect on the traces that wait or have failed."),
    click.option(
        "--timeout", type=click.IntRange(0, 10**9), metavar="MS", help="Then stop asking, and let traces wait."
    ),
    click.option("--verbosity", type=click.Choice(["compact", "detailed"]), default="detailed"),
    setting_options(*_SETTINGS),
)
def learn(console: Console, pending: bool, reflect: bool, example: bool, verbosity: str, **given: Any) -> None:
    """Applied lessons earn the warm tier (0.7), and the others that were shown the cold one (0.1).

    So a pinned search with no applied ids earns cold. Without a model, feedback still counts, and the trace waits.
    """
    settings = {name: given.pop(name) for name in _SETTINGS}
    settings["timeout"] = (milliseconds := given.pop("timeout")) and milliseconds / 1000
    if pending and any(value is not None for value in (given | {"stdin": given["stdin"] or None}).values()):
        raise InputError("--pending takes no new trace. Run the two commands one after the other.")
    if pending:
        traces, learned = [], console.project().learn_pending(**settings)
    else:
        pinned, traces = given["pin_session"] is not None, _traces(**given)
        learned = console.project().learn_traces(traces, pinned=pinned, example=example, reflect=reflect, **settings)
    summary = _summary(learned)
    details = _details(learned) if verbosity == "detailed" else []
    console.show(learned.to_dict() | {"message": summary}, "\n".join([summary, *details]))
    if learned.reflected.failed or learned.reflected.interrupted:
        raise RunError(f"Some traces are stored but not learned from. {learned.reflected.problem}")


@command(
    "erase",
    click.option("--episode", "--trace", metavar="ID", help="A search or trace, and the lessons learned from it."),
    click.option("--lesson", metavar="ID", help="A lesson, in every version."),
    click.option("--user", metavar="ID", help="An end user's episodes, and the lessons learned from them."),
    click.option("--yes", "-y", is_flag=True, help="Do not ask."),
)
def erase(console: Console, yes: bool, **target: str | None) -> None:
    """The text leaves the store and its files, and rollback cannot bring it back."""
    if any(target.values()):
        console.confirm("Erase it for good?", "Nothing was erased.", yes=yes)
    erased = console.project().erase(**target)
    console.show(
        asdict(erased), f"Erased {count(erased.episodes, 'episode')} and {count(len(erased.lessons), 'lesson')}."
    )


def _traces(transcript: Path | None, stdin: bool, **flags: Any) -> list[WrittenTrace]:
    """Flags fill in, or override, what a file says."""
    named = {"commit_hash": flags.pop("git_commit"), "branch": flags.pop("git_branch")}
    git = (_head() if flags.pop("git_context") else {}) | {name: value for name, value in named.items() if value}
    flags["session_id"] = flags.pop("pin_session")
    given = {name: value for name, value in flags.items() if value is not None}
    if transcript and stdin:
        raise InputError("Give --transcript or --stdin, not both.")
    if transcript or stdin:
        given |= {"score": None} if "success" in given else {}
        text = read_text(transcript) if transcript else read_stdin()
        written = read_traces(text, str(transcript or "standard input"))
        merged = (trace.model_dump() | given | {"git": (trace.git or {}) | git or None} for trace in written)
        return [checked_trace(trace, "The command") for trace in merged]
    if "task" not in given or "success" not in given:
        raise InputError("Give --task with --success or --failure, or a file of traces with --transcript.")
    return [checked_trace(given | {"git": git or None}, "The command")]


def _head() -> dict[str, str]:
    from afterwit.bootstrap.git import head

    return head(Path.cwd())


def _summary(learned: Learned) -> str:
    if queued := sum(item.queued for item in learned.recorded):
        return f"Queued {count(queued, 'trace')} for the server."
    parts = []
    if fresh := [item for item in learned.recorded if not item.repeated]:
        parts.append(f"Stored trace {fresh[0].episode}." if len(fresh) == 1 else f"Stored {len(fresh):,} traces.")
    if repeats := len(learned.recorded) - len(fresh):
        parts.append(f"{count(repeats, 'trace')} had been stored before, and will count once.")
    if credited := sum(len(item.tiers) for item in fresh):
        change = sum(item.reward_change for item in fresh)
        parts.append(f"Credited {count(credited, 'lesson')}: {change:+.2f} in all, best tier {learned.tier}.")
    if learned.reflected.traces:
        parts.append(
            f"Reflected on {count(learned.reflected.traces, 'trace')}: {count(len(learned.reflected.changes), 'edit')}."
        )
    if learned.waiting:
        parts.append(f"Waiting for reflection: {count(learned.waiting, 'trace')}. {learned.reflected.problem or ''}")
    return " ".join(parts).strip() or "No trace was waiting."


def _details(learned: Learned) -> list[str]:
    lines = [f"  {change.describe()}" for change in learned.reflected.changes]
    lines += [f"  refused {item.edit} ({item.reason})" for item in learned.reflected.rejected]
    lines += [f"  retired {rule.id}. {rule.reason}" for item in learned.recorded for rule in item.retired]
    return lines + ([usage_line(learned.usage)] if learned.usage.calls else [])
