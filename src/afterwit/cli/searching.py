"""`search`. It calls its workflow directly, because `Project` would import the store's library."""

from typing import Any

import click

from afterwit.cli.options import command, setting_options
from afterwit.cli.output import Console
from afterwit.client.links import Copied
from afterwit.core.errors import InputError
from afterwit.files import read_stdin
from afterwit.settings import checked
from afterwit.workflows.memory.search import Recalled, Search, recall


@command(
    "search",
    click.argument("query", required=False),
    click.option("--stdin", is_flag=True, help="Read the query from standard input."),
    setting_options("top_k", "threshold", "recall_tokens"),
    click.option("--section", metavar="NAME"),
    click.option("--allowed-domains", "--domain", metavar="A,B", default="", help="Only these domains."),
    click.option("--blocked-domains", metavar="A,B", default="", help="All but these domains."),
    click.option(
        "--pin-session", "--session-id", "session", metavar="ID", help="Let `learn --pin-session ID` credit these."
    ),
    click.option("--user", metavar="ID", help="The end user, so that `erase --user` can find this search."),
    click.option("--task-intent", type=click.Choice(["refactor", "routine", "explore", "spec_strict"], False)),
    click.option("--exploration/--no-exploration", default=True, help="Give untried lessons a chance.  [default: on]"),
    setting_options("exploration_rate"),
    click.option("--expand-neighbors", is_flag=True, help="Add the ids of lessons applied together with the hits."),
)
def search(
    console: Console,
    query: str | None,
    stdin: bool,
    section: str | None,
    allowed_domains: str,
    blocked_domains: str,
    session: str | None,
    user: str | None,
    task_intent: str | None,
    exploration: bool,
    expand_neighbors: bool,
    **settings: str | None,
) -> None:
    """It finds by meaning and by exact words. Report the outcome with `learn`, and the ranking improves."""
    if stdin == (query is not None):
        raise InputError("Give the query as an argument, or with --stdin.")
    text = read_stdin() if query is None else query
    wanted = Search(text, section, allowed_domains, blocked_domains, task_intent, settings)
    options: dict[str, Any] = {"explore": exploration, "expand": expand_neighbors, "session": session, "user": user}
    if isinstance(workspace := console.reading(), Copied):
        found = console.project(workspace).recall(text, **_filters(wanted), **options)
    else:
        found = recall(workspace, wanted, **options)
    console.show(found.to_dict(), lambda: _described(found))


def _filters(wanted: Search) -> dict[str, Any]:
    """Under the names that `Project.recall` has for them."""
    renamed = {"top_k": "limit", "recall_tokens": "tokens"}
    given = {renamed.get(name, name): value for name, value in checked(wanted.settings).items()}
    return given | {name: getattr(wanted, name) for name in ("section", "domains", "blocked_domains", "intent")}


def _described(found: Recalled) -> str:
    if not found.lessons:
        return "No lesson matches." if found.playbook_tokens else "There are no lessons yet. Try `afterwit bootstrap`."
    lines = []
    for rank, hit in enumerate(found.lessons, 1):
        text = hit.content if hit.answer is None else f"{hit.content} -> {hit.answer}"
        worth = f"reward {hit.credit.reward:+.2f}{', at risk' if hit.credit.at_risk else ''}"
        lines.append(f"{rank}. " + text.replace("\n", "\n   "))
        lines.append(f"   {hit.id}, log id {found.log_id(hit.id)}: {hit.why}; {worth}")
    if found.neighbours:
        lines += ["", f"Applied together with these: {', '.join(item.id for item in found.neighbours)}"]
    return "\n".join([*lines, "", f"Retrieval id: {found.id}"])
