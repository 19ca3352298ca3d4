"""The log and the metrics. Neither holds a secret or a user's text."""

import json
import logging
import traceback
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from afterwit.core.errors import MissingExtraError
from afterwit.redaction import Redactor
from afterwit.store import Database, turns
from afterwit.store.database import StoreError
from afterwit.workflows.team.requests import KINDS
from afterwit.workflows.tenants import Tenants

log = logging.getLogger("afterwit.server")
UNFINISHED = ("pending", "running", "failed")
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


class _Backlog:
    """Of the whole store, so every server gives the same. While the store is away there is none, rather than 0."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def collect(self) -> Iterator[Any]:
        from prometheus_client.core import GaugeMetricFamily

        counts = GaugeMetricFamily("afterwit_jobs", "Jobs that are not done.", labels=("kind", "status"))
        ages = GaugeMetricFamily("afterwit_oldest_job_seconds", "The age of the oldest that waits.", labels=("kind",))
        with suppress(StoreError), self._database.read() as connection:
            found, now = turns.backlog(connection, KINDS, UNFINISHED), datetime.now(UTC)
            for kind in KINDS:
                name, waiting = kind.split()[0], found.get((kind, "pending"))
                for status in UNFINISHED:
                    counts.add_metric((name, status), found[kind, status].count if (kind, status) in found else 0)
                ages.add_metric((name,), _age(waiting.oldest, now) if waiting else 0)
        yield from (counts, ages)


def _age(time: str, now: datetime) -> float:
    """A pushed job's time is a tenant's text, and must not break everyone's metrics."""
    with suppress(ValueError, TypeError):
        return max(0, (now - datetime.fromisoformat(time)).total_seconds())
    return 0


class Metrics:
    """Of this process, and the jobs of the store. No label names a tenant."""

    def __init__(self, tenants: Tenants) -> None:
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
        opened = prometheus.Gauge("afterwit_open_projects", "Projects in memory.", registry=registry)
        opened.set_function(tenants.open_count)
        registry.register(_Backlog(tenants.database))
        prometheus.ProcessCollector(registry=registry)

    def observe(self, method: str, route: str, status: int, seconds: float) -> None:
        self._requests.labels(method, route, status).inc()
        self._seconds.labels(method, route).observe(seconds)

    def exposed(self) -> tuple[bytes, str]:
        """The text, and its media type."""
        import prometheus_client as prometheus

        return prometheus.generate_latest(self._registry), prometheus.CONTENT_TYPE_LATEST
