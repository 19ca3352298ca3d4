"""`cache`: pinned searches, and what is derived from the store."""

import click

from afterwit.cli.browsing import said, when
from afterwit.cli.options import command, command_group
from afterwit.cli.output import Console, brief, table
from afterwit.project import parts


@command_group("cache")
def cache(context: click.Context) -> None:
    if context.invoked_subcommand is None:
        raise click.exceptions.NoArgsIsHelpError(context)


@command(
    "recall",
    click.option("--session", "--session-id", metavar="ID", required=True, help="As given to --pin-session."),
    group=cache,
)
def recall(console: Console, session: str) -> None:
    """Show what a session's searches found.

    Lessons appear as they are now, and only if they are still live. Pins do not expire.
    """
    found = console.part(parts.Overview).pinned(session)
    searches = table((when(search.created_at), search.id, brief(search.input)) for search in found.searches)
    lessons = table((item.id, f"log id {found.log_id(item.id)}", said(item)) for item in found.lessons)
    console.show(found.to_dict(), f"{searches}\n\n{lessons or 'They showed no lesson that is still live.'}")


@command("clear", click.option("--vectors", is_flag=True, help="Also embed every text again."), group=cache)
def clear(console: Console, vectors: bool) -> None:
    """Make the index and the rewards again from the store.

    No lesson, trace or pinned search is lost.
    """
    console.part(parts.Overview).clear_cache(vectors=vectors)
    console.show({"cleared": True}, "The index was dropped, and the rewards were counted again. Nothing was lost.")
