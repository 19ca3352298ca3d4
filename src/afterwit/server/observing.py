"""The log and the metrics. Neither holds a secret or a user's text."""

import json
import logging
import traceback
from collections.abc import Callable
from datetime import UTC, datetime

from afterwit.core.errors import MissingExtraError
from afterwit.redaction import Redactor

log = logging.getLogger("afterwit.server")
BUCKETS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "event": record.getMessage() if record.name == log.name else Redactor()(record.getMessage()),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and record.exc_info[0]:
            # Where it failed, and not what it said: an exception's text often quotes the input.
            frames = traceback.extract_tb(record.exc_info[2])
            line |= {"error": record.exc_info[0].__name__, "at": [f"{it.filename}:{it.lineno}" for it in frames]}
        return json.dumps(line, default=str)


def log_as_json(level: str) -> None:
    """To stderr. Libraries speak only of trouble."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("afterwit").setLevel(level.upper())


class Metrics:
    """Of this process. No label names a tenant."""

    def __init__(self, open_projects: Callable[[], int]) -> None:
        try:
            import prometheus_client as prometheus
        except ImportError as error:
            raise MissingExtraError("The server", "server") from error
        self._registry = registry = prometheus.CollectorRegistry()
        labels = ("method", "route")
        self._requests = prometheus.Counter("afterwit_requests", "Replies.", (*labels, "status"), registry=registry)
        self._seconds = prometheus.Histogram(
            "afterwit_request_seconds", "Time to the end of the reply.", labels, registry=registry, buckets=BUCKETS
        )
        prometheus.Gauge("afterwit_open_projects", "Projects in memory.", registry=registry).set_function(open_projects)
        prometheus.ProcessCollector(registry=registry)

    def observe(self, method: str, route: str, status: int, seconds: float) -> None:
        self._requests.labels(method, route, status).inc()
        self._seconds.labels(method, route).observe(seconds)

    def exposed(self) -> tuple[bytes, str]:
        """The text, and its media type."""
        import prometheus_client as prometheus

        return prometheus.generate_latest(self._registry), prometheus.CONTENT_TYPE_LATEST
