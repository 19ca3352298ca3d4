"""`prompt` and `feedback`."""

import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from afterwit.cli.options import command, shared_options, together
from afterwit.cli.output import Console, table
from afterwit.core.attempts import Attempt
from afterwit.core.errors import InputError
from afterwit.core.text import count
from afterwit.files import read_stdin, read_text
from afterwit.project import parts
from afterwit.prompts import variables
from afterwit.store.prompts import PromptVersion

_slug = click.argument("slug")
_text_options = together(
    click.argument("text", required=False),
    click.option("--file", type=click.Path(path_type=Path), help="Read the text from a file."),
    click.option("--lock", multiple=True, metavar="PASSAGE", help="Text that the optimiser must keep. Repeatable."),
)


def assignments(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    """For an option that is repeated as NAME=VALUE."""
    if broken := [item for item in given if "=" not in item]:
        raise click.BadParameter(f"write NAME=VALUE, not {broken[0]!r}")
    return dict(item.split("=", 1) for item in given)


def number(name: str, text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise InputError(f"{name} needs a number, not {text!r}.") from None


@click.group("prompt")
@shared_options
def prompt() -> None:
    """A variable is written {{name}}. Every other brace is text."""


@command("create", _slug, _text_options, click.option("--description", default="", metavar="TEXT"), group=prompt)
def create(console: Console, slug: str, text: str | None, file: Path | None, lock: list[str], description: str) -> None:
    """Create a prompt, with version 1 live. With - as TEXT, it is read from standard input."""
    if (text := _text(text, file)) is None:
        raise InputError("Give the prompt's text, or --file.")
    made = console.part(parts.Prompting).create_prompt(slug, text, description=description, locked=lock)
    console.note_redaction(text, made.text)
    console.show(_fields(made), f"Created {slug}. Version 1 is live.")


@command("list", group=prompt)
def list_prompts(console: Console) -> None:
    """List the prompts."""
    found = console.part(parts.Prompting).prompts()
    text = table((item.slug, f"v{item.live}", item.description) for item in found)
    console.show({"prompts": [asdict(item) for item in found]}, text or "No prompts yet. Try `afterwit prompt create`.")


@command("show", _slug, click.option("--version", type=int, metavar="N", help="Default: the live one."), group=prompt)
def show(console: Console, slug: str, version: int | None) -> None:
    """Show a prompt's text, versions and recent feedback."""
    project = console.part(parts.Prompting)
    shown, live = project.prompt(slug, version), project.prompt(slug).number
    history, scores = project.prompt_history(slug), project.prompt_scores(slug)
    blocks = [
        shown.text,
        "\n".join(f"Locked: {passage}" for passage in shown.locked),
        table((f"v{v.number}", "live" * (v.number == live), v.created_at[:10], v.source, v.note) for v in history),
        table(
            (f"v{s.version}", s.metric, f"{s.mean:.3g} ({s.low:.3g} to {s.high:.3g})", count(s.count, "score"))
            for s in scores
        ),
    ]
    more = {"live": live, "versions": [_fields(item) for item in history], "scores": [asdict(item) for item in scores]}
    console.show(_fields(shown) | more, "\n\n".join(filter(None, blocks)))


@command(
    "edit",
    _slug,
    _text_options,
    click.option("--unlock", is_flag=True, help="Drop the locks that the live version has."),
    click.option("--note", default="", metavar="TEXT"),
    click.option("--promote", is_flag=True, help="Put it live at once."),
    group=prompt,
)
def edit(
    console: Console, slug: str, text: str | None, file: Path | None, lock: list[str], unlock: bool, **options: Any
) -> None:
    """Add a version, which is not live. With no text and no lock, your editor opens."""
    project, text = console.part(parts.Prompting), _text(text, file)
    live = project.prompt(slug)
    if text is None and not (lock or unlock) and sys.stdin.isatty():
        text = click.edit(live.text)
    made = project.edit_prompt(slug, text, locked=[*(() if unlock else live.locked), *lock], **options)
    console.note_redaction(text or live.text, made.text)
    if options["promote"]:
        _note_new_variables(console, live, made)
    state = "live" if options["promote"] else f"not live. `afterwit prompt promote {slug} {made.number}` serves it"
    console.show(_fields(made), f"Version {made.number} is {state}.")


@command(
    "diff",
    _slug,
    click.argument("old", type=int, required=False),
    click.argument("new", type=int, required=False),
    group=prompt,
)
def diff(console: Console, slug: str, old: int | None, new: int | None) -> None:
    """Compare two versions: by default the newest, and the one that it was made from."""
    text = console.part(parts.Prompting).diff_prompt(slug, old, new)
    console.show({"diff": text}, text or "They are the same.")


@command("promote", _slug, click.argument("version", type=int), group=prompt)
def promote(console: Console, slug: str, version: int) -> None:
    """Put a version live."""
    project = console.part(parts.Prompting)
    former, live = project.prompt(slug), project.promote_prompt(slug, version)
    _note_new_variables(console, former, live)
    console.show(_fields(live), f"Version {version} is live.")


def _note_new_variables(console: Console, former: PromptVersion, live: PromptVersion) -> None:
    if new := [name for name in variables(live.text) if name not in variables(former.text)]:
        console.note(f"Note: callers must now give {', '.join(new)}. `afterwit prompt rollback` undoes this.")


@command("rollback", _slug, group=prompt)
def rollback(console: Console, slug: str) -> None:
    """Withdraw the open canary, or else serve the version that was live before."""
    live = console.part(parts.Prompting).rollback_prompt(slug)
    console.show(_fields(live), f"Everyone gets version {live.number}.")


@command(
    "resolve",
    _slug,
    click.option("--var", "variables", multiple=True, metavar="NAME=VALUE", callback=assignments),
    click.option("--input", default="", metavar="TEXT", help="The user's message, for `optimize` to replay."),
    click.option("--user", metavar="ID", help="The end user, who stays in one arm of an experiment."),
    click.option("--key", metavar="ID", help="Your own name for this episode, such as a ticket's."),
    click.option("--version", type=int, metavar="N", help="This version, outside any experiment."),
    group=prompt,
)
def resolve(console: Console, slug: str, **given: Any) -> None:
    """Print the text for one user, and start an episode."""
    resolved = console.part(parts.Prompting).resolve(slug, **given)
    console.show(asdict(resolved), resolved.text)
    if not console.json:
        console.note(f"Episode {resolved.id}, version {resolved.version}.")


@command("log", _slug, group=prompt)
def log(console: Console, slug: str) -> None:
    """List all that the optimiser has tried, and why each attempt was kept or dropped."""
    attempts = console.project().attempts(slug)
    console.show(
        {"attempts": [asdict(item) for item in attempts]}, attempt_lines(attempts) or "Nothing has been tried."
    )


@command(
    "feedback",
    click.argument("episode", required=False),
    click.option("--key", metavar="ID", help="Your own name for the episode, instead of its id."),
    click.option("--success/--failure", default=None),
    click.option("--score", type=float, help="From 0 to 1."),
    click.option("--metric", "metrics", multiple=True, metavar="NAME=VALUE", callback=assignments, help="Repeatable."),
    click.option("--comment", default="", metavar="TEXT"),
    click.option("--output", metavar="TEXT", help="What the agent answered."),
    click.option("--expected", metavar="TEXT", help="What it should have answered."),
)
def feedback(console: Console, metrics: dict[str, str], **given: Any) -> None:
    """It may come late. The same feedback twice counts once, and a new value replaces the old."""
    heard = console.part(parts.Prompting).feedback(
        metrics={name: number(name, text) for name, text in metrics.items()}, **given
    )
    said = "Queued for the server." if heard.queued else "That was recorded before." if heard.repeated else "Recorded."
    console.show(asdict(heard), said)


def attempt_lines(attempts: Sequence[Attempt]) -> str:
    return table((item.iteration, item.stage, "kept" if item.kept else "dropped", item.reason) for item in attempts)


def _text(text: str | None, file: Path | None) -> str | None:
    if text is not None and file:
        raise InputError("Give the text or --file, not both.")
    return read_text(file) if file else read_stdin() if text == "-" else text


def _fields(version: PromptVersion) -> dict[str, Any]:
    return asdict(version) | {"version": version.number, "variables": variables(version.text)}
