"""What a worker costs while it has nothing to do.

    python -m benchmarks.idle [--seconds 20]

Every project holds a trace that waits for a model, and none has a model: the most that there is to look at in vain.
"""

import argparse
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from afterwit.core.scope import Scope
from afterwit.store import Store, jobs
from afterwit.worker import working
from afterwit.worker.duties import DUTIES
from afterwit.worker.schedule import Schedule
from afterwit.workflows.tenants import Tenants
from benchmarks.memory.timing import seconds
from tests.databases import Cluster


def measure(settings, projects, duration):
    with tempfile.TemporaryDirectory() as home, closing(Tenants(Path(home), settings)) as tenants:
        for number in range(projects):
            with Store(tenants.database, Scope("team", f"project {number}")).write() as tx:
                jobs.save(tx, jobs.Job(kind="reflect", key="waits"))
        schedule = Schedule(tenants, DUTIES)
        look = median(seconds(schedule.due) for _ in range(21))
        with working(tenants):
            time.sleep(2)
            started = time.process_time()
            time.sleep(duration)
            return (time.process_time() - started) / duration, look


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=20)
    duration = parser.parse_args().seconds
    with Cluster() as cluster:
        for name, url in (("SQLite", lambda: None), ("PostgreSQL", cluster.create)):
            for projects in (1, 1_000):
                share, look = measure({"database_url": url()}, projects, duration)
                print(
                    f"{name:11}{projects:6,} projects: {share:.1%} of a core, {look * 1000:.1f} ms a look", flush=True
                )
