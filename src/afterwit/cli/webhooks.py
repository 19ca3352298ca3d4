"""`admin webhook`: where this server announces rollbacks, waiting approvals and spent budgets."""

from dataclasses import asdict

import click

from afterwit.cli.options import command
from afterwit.cli.output import Console, table
from afterwit.cli.working import open_tenants
from afterwit.core.text import count


@click.group("webhook")
def webhook() -> None:
    """Announce rollbacks, waiting approvals and spent budgets."""


@command(
    "add",
    click.argument("url"),
    click.option("--event", multiple=True, metavar="NAME", help="Send only this event. Repeat it for several."),
    click.option("--allow-http", is_flag=True, help="Send events in clear to another machine."),
    group=webhook,
)
def add(console: Console, url: str, event: tuple[str, ...], allow_http: bool) -> None:
    """Send events to URL: those of every project, unless --org or --project narrows them."""
    from afterwit.workflows.team import webhooks

    made = webhooks.add(open_tenants().database, url, events=event, allow_http=allow_http, **console.scope)
    text = f"Added {made.id}. Check its signatures with this secret, which is not shown again:\n{made.secret}"
    console.show({"id": made.id, "secret": made.secret}, text)


@command("list", group=webhook)
def listing(console: Console) -> None:
    """List the webhooks, with the events that have not reached them."""
    from afterwit.workflows.team import webhooks

    found = webhooks.listed(open_tenants().database)
    rows = [
        (w.id, w.host, w.only_project or w.only_org or "all", ",".join(w.events) or "all", w.waiting, w.set_aside)
        for w in found
    ]
    heading = ("Id", "Host", "Projects", "Events", "Waiting", "Set aside", "Last problem")
    text = table([heading, *((*row, w.problem or "") for row, w in zip(rows, found, strict=True))])
    console.show({"webhooks": list(map(asdict, found))}, text if found else "There are no webhooks.")


@command("retry", click.argument("id"), group=webhook)
def retry(console: Console, id: str) -> None:
    """Send again the events that have not reached a webhook."""
    from afterwit.workflows.team import webhooks

    events = webhooks.retry(open_tenants().database, id)
    console.show({"events": events}, f"A worker will send {count(events, 'event')}.")


@command("remove", click.argument("id"), group=webhook)
def remove(console: Console, id: str) -> None:
    """Delete a webhook, and the events that wait for it."""
    from afterwit.workflows.team import webhooks

    webhooks.remove(open_tenants().database, id)
    console.show({"removed": id}, f"Removed {id}.")
