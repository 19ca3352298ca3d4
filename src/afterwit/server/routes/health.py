"""For a load balancer and a monitor. These need no token, and say nothing of any tenant."""

from fastapi import APIRouter, Request, Response

from afterwit.server.gate import Gated

router = APIRouter(tags=["Health"])


@router.get("/health")
async def health() -> dict[str, str]:
    """The process answers."""
    return {"status": "ok"}


@router.get("/ready")
def ready(gate: Gated) -> dict[str, str]:
    """The store answers too. Otherwise 503."""
    with gate.tenants.database.read() as connection:
        connection.exec_driver_sql("SELECT 1 FROM alembic_version")
    return {"status": "ready"}


@router.get("/metrics", response_class=Response)
def metrics(request: Request) -> Response:
    """Requests, their times and this process's use of the machine, for Prometheus."""
    text, media_type = request.app.state.metrics.exposed()
    return Response(text, media_type=media_type)
