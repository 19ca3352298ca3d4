"""The server's routes, put together."""

import time
from collections.abc import Callable

from fastapi import FastAPI

from afterwit import __version__
from afterwit.server.accounts import Accounts
from afterwit.server.failures import handle_failures
from afterwit.server.gate import Gate
from afterwit.server.limits import Limits
from afterwit.workflows.tenants import Tenants


def create_app(
    tenants: Tenants, *, limits: Limits | None = None, url: str | None = None, clock: Callable[[], float] = time.time
) -> FastAPI:
    """`url` is the address by which people reach the server. The caller closes `tenants`."""
    app = FastAPI(title="Afterwit", version=__version__, docs_url=None, redoc_url=None)
    app.state.gate = Gate(tenants, Accounts(tenants.database, clock), limits or Limits())
    app.state.url = url
    handle_failures(app)
    return app
