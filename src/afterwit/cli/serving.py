"""`serve`."""

from contextlib import closing
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import click

from afterwit.cli.options import command
from afterwit.cli.output import Console
from afterwit.core.errors import InputError
from afterwit.server.limits import Limits
from afterwit.workflows.tenants import MOST_OPEN, Tenants

PORT = 8750
FIRST_ORG = "team"


def _origin(_context: click.Context, _option: click.Parameter, value: str | None) -> str | None:
    if value is None:
        return None
    try:
        parts = urlsplit(value)
        if (
            parts.scheme in ("http", "https")
            and parts.hostname
            and parts.port != 0
            and not any(parts[3:])
            and parts.path in ("", "/")
        ):
            return value.rstrip("/")
    except ValueError:
        pass
    raise InputError("Give --url as a scheme and a host, with no path: https://memory.example.com")


url_option = click.option(
    "--url",
    metavar="URL",
    envvar="AFTERWIT_PUBLIC_URL",
    callback=_origin,
    help="The address that people use, for links.",
)


def _number(flag: str, name: str, default: float, about: str) -> Any:
    return click.option(flag, name, type=click.IntRange(1), default=default, metavar="N", show_default=True, help=about)


@command(
    "serve",
    click.option("--host", default="127.0.0.1", show_default=True, metavar="ADDRESS", help="Where to listen."),
    click.option(
        "--port",
        type=click.IntRange(0, 65_535),
        default=PORT,
        show_default=True,
        metavar="N",
        help="0 is any free one.",
    ),
    url_option,
    click.option(
        "--proxies",
        default="127.0.0.1,::1",
        show_default=True,
        metavar="A,B",
        help="Whose X-Forwarded headers to believe.",
    ),
    click.option("--no-workers", is_flag=True, help="Leave background jobs to `afterwit worker`."),
    _number("--rate", "rate", Limits.rate, "Requests a second from one user or token."),
    _number("--max-body", "body_bytes", Limits.body_bytes, "Bytes in a request."),
    _number("--max-projects", "projects", Limits.projects, "Projects that an org may make."),
    _number("--open-projects", "most_open", MOST_OPEN, "Projects whose index stays in memory."),
    click.option(
        "--log-level", type=click.Choice(["info", "warning"]), default="info", help="`warning` logs no requests."
    ),
)
def serve(
    console: Console,
    host: str,
    port: int,
    url: str | None,
    proxies: str,
    no_workers: bool,
    most_open: int,
    log_level: str,
    **limits: Any,
) -> None:
    """Until the server has a member, it prints a one-time link for the first admin of --org (default: team)."""
    from afterwit.server import observing, running

    org = console.scope.get("org", FIRST_ORG)

    def announce(address: str, link: str | None) -> None:
        first = f"\nTo become the admin of the org {org}, open this link. It works once:\n  {link}" if link else ""
        console.show({"url": address, "admin_link": link}, f"Serving at {address}{first}")

    with running.listen(host, port) as listener, closing(Tenants(most_open=most_open)) as tenants:
        if not (ip_address(listener.getsockname()[0]).is_loopback or (url or "").startswith("https:")):
            console.note(
                "Warning: other machines can connect, and tokens travel unencrypted. Put TLS in front, and give --url."
            )
        if not tenants.settings.background_model:
            console.note("Note: traces are stored and credited. To draw new lessons from them, set background_model.")
        observing.log_as_json(log_level)
        running.serve(
            tenants,
            listener,
            announce,
            url=url,
            limits=Limits(**limits),
            first_org=org,
            workers=not no_workers,
            proxies=proxies,
        )
