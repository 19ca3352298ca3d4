"""A server's life: listening, working in the background, and stopping cleanly."""

import signal
import socket
from collections.abc import Callable
from contextlib import nullcontext
from ipaddress import ip_address

import uvicorn

from afterwit.core.errors import RunError
from afterwit.server import people
from afterwit.server.app import create_app
from afterwit.server.callers import Org
from afterwit.server.limits import Limits
from afterwit.server.observing import log
from afterwit.worker import working
from afterwit.workflows.tenants import Tenants

GRACE_SECONDS = 10
BACKLOG = 2_048


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=BACKLOG)
    except OSError as error:
        raise RunError(f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --port or --host.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def local_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = "localhost" if ip_address(host).is_unspecified else f"[{host}]" if ":" in host else host
    return f"http://{host}:{port}"


def serve(
    tenants: Tenants,
    listener: socket.socket,
    announce: Callable[[str, str | None], None],
    *,
    url: str | None,
    limits: Limits,
    first_org: str,
    workers: bool,
    proxies: str,
) -> None:
    """Until SIGINT or SIGTERM. `announce` gets the address, and the first admin's link if there is no member yet."""
    app = create_app(tenants, limits=limits, url=url)
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,
        server_header=False,
        ws="none",
        backlog=BACKLOG,
        forwarded_allow_ips=proxies,
        timeout_graceful_shutdown=GRACE_SECONDS,
    )
    server = uvicorn.Server(config)
    # uvicorn raises a signal again once it has stopped. With its handler still there, our own clean-up gets to run.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, server.handle_exit)
    first = people.first_link(app.state.gate.accounts, Org.of_operator(first_org))
    address = url or local_url(listener)
    with working(tenants) if workers else nullcontext():
        announce(address, people.url(address, first.secret) if first else None)
        server.run([listener])
        log.info("stopping")
