"""The server's routes, put together."""

import time
from collections.abc import Callable

from fastapi import Depends, FastAPI

from afterwit import __version__, web
from afterwit.server import operations, pages, reference, sessions
from afterwit.server.accounts import Accounts
from afterwit.server.edge import Edge
from afterwit.server.failures import handle_failures
from afterwit.server.gate import Gate
from afterwit.server.limits import Limits
from afterwit.server.observing import Metrics
from afterwit.server.routes import admin, auth, config, health, jobs, patterns, traces
from afterwit.workflows.tenants import Tenants


def create_app(
    tenants: Tenants, *, limits: Limits | None = None, url: str | None = None, clock: Callable[[], float] = time.time
) -> FastAPI:
    """`url` is the address by which people reach the server. The caller closes `tenants`."""
    app = FastAPI(
        title="Afterwit",
        version=__version__,
        description=reference.DESCRIPTION,
        responses=reference.FAILURES,
        docs_url=None,
        redoc_url=None,
        # FastAPI's own spans and logs would hold addresses and the text of exceptions.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.gate = gate = Gate(tenants, Accounts(tenants.database, clock), limits or Limits())
    app.state.metrics = metrics = Metrics(tenants)
    app.state.url = url
    app.add_middleware(Edge, gate=gate, metrics=metrics)
    handle_failures(app)
    for module in (patterns, traces, jobs, config, operations, auth, admin, health, reference, pages):
        app.include_router(module.router)
    dashboard = web.dashboard(sessions.viewer)
    app.include_router(dashboard, prefix="/p/{project_id}", dependencies=[Depends(sessions.guarded)])
    app.mount("/static", web.assets())
    return app
