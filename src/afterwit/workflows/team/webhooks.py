"""The operator's webhooks. No route leads here, so a tenant cannot aim the server at an address."""

import secrets
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

import httpx2

from afterwit.core.addresses import is_loopback
from afterwit.core.errors import InputError, NotFoundError, first_line
from afterwit.store import Database, turns, webhooks
from afterwit.store.webhooks import Event, Webhook

EVENTS: tuple[str, ...] = get_args(Event)


@dataclass(frozen=True, slots=True)
class Standing:
    id: str
    host: str
    """Not the whole address, whose path is often a secret."""
    events: list[str]
    only_org: str | None
    only_project: str | None
    waiting: int
    set_aside: int
    problem: str | None


def checked_address(address: str, *, allow_http: bool = False) -> str:
    try:
        url = httpx2.URL(address)
    except httpx2.InvalidURL as error:
        raise InputError(f"That is not an address: {first_line(error)}") from None
    if url.scheme not in ("http", "https") or not url.host or not 0 < (url.port or 1) < 2**16:
        raise InputError("A webhook's address looks like https://example.com/hook.")
    if url.scheme == "http" and not (allow_http or is_loopback(url.host)):
        raise InputError("Events would cross the network in clear. Use https, or pass --allow-http.")
    return str(url)


def add(
    database: Database,
    address: str,
    *,
    events: Sequence[str] = (),
    org: str | None = None,
    project: str | None = None,
    allow_http: bool = False,
) -> Webhook:
    """By default it hears every event of every project. `org` and `project` are names."""
    if unknown := set(events) - set(EVENTS):
        raise InputError(f"There is no event {min(unknown)}. The events are {', '.join(EVENTS)}.")
    if project and not org:
        raise InputError("Name the project's org too, with --org.")
    url, secret = checked_address(address, allow_http=allow_http), b64encode(secrets.token_bytes(32)).decode()
    with database.write() as connection:
        named = [
            scope for scope, _ in turns.roster(connection) if scope.org == org and project in (None, scope.project)
        ]
        if org and not named:
            raise NotFoundError(f"The org '{org}' has no project" + (f" '{project}'." if project else "."))
        webhook = Webhook(
            url=url,
            secret=f"whsec_{secret}",
            only_org=named[0].org_id if org else None,
            only_project=named[0].project_id if project else None,
            events=sorted(set(events)),
        )
        webhooks.add(connection, webhook)
    return webhook


def listed(database: Database) -> list[Standing]:
    with database.read() as connection:
        return [
            Standing(
                hook.id,
                httpx2.URL(hook.url).netloc.decode(),
                hook.events,
                hook.only_org,
                hook.only_project,
                *webhooks.backlog(connection, hook.id),
            )
            for hook in webhooks.listed(connection)
        ]


def retry(database: Database, webhook: str) -> int:
    """Send now all that waits or was set aside. Returns how many events that is."""
    _require(database, webhook)
    with database.write() as connection:
        return webhooks.retry(connection, webhook)


def remove(database: Database, webhook: str) -> None:
    _require(database, webhook)
    with database.write() as connection:
        webhooks.remove(connection, webhook)


def _require(database: Database, webhook: str) -> None:
    if all(known.id != webhook for known in listed(database)):
        raise NotFoundError(f"There is no webhook '{webhook}'. `afterwit admin webhook list` lists them.")
