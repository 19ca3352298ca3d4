import threading
import time
from contextlib import ExitStack

import pytest

from afterwit import Project
from afterwit.core.scope import Scope
from afterwit.store import access, jobs, turns
from afterwit.worker import turn
from afterwit.worker.duties import DUTIES
from afterwit.workflows.tenants import Tenants

BY_NAME = {duty.name: duty for duty in DUTIES}


class Site:
    """A store as a worker sees it. Its turns are taken by hand, each an hour after the last."""

    def __init__(self, home, **settings):
        self.tenants = Tenants(home, settings)
        self.database = self.tenants.database
        self.now = time.time()

    def workspace(self, name="shop", org="acme"):
        return self.tenants.workspace(Scope(org, name))

    def project(self, name="shop", org="acme"):
        return Project(self.workspace(name, org))

    def report(self, count, name="shop", start=0):
        traces = [{"task": f"Task {n}.", "result": {"success": True}} for n in range(start, start + count)]
        self.project(name).learn_traces(traces, reflect=False)

    def take(self, duty, name="shop", stop=None):
        self.now += 3_601
        turn.take(self.workspace(name), BY_NAME.get(duty, duty), stop or threading.Event(), lambda: self.now)
        with self.workspace(name).store.read() as tx:
            return turns.get(tx, getattr(duty, "name", duty))

    def audit(self):
        with self.database.read() as connection:
            entries = access.entries(connection, Scope("acme", "shop").org_id, None, 100, None)
        return [(entry.actor, entry.action, entry.subject) for entry in entries]

    def reflections(self, name="shop"):
        with self.workspace(name).store.read() as tx:
            return {status: count for (kind, status), count in jobs.counts(tx).items() if kind == "reflect"}


@pytest.fixture
def site(tmp_path):
    """Opens a `Site` with the operator's settings. Those with the same `home` share a store."""
    with ExitStack() as stack:

        def opened(home="site", **settings):
            made = Site(tmp_path / home, **settings)
            stack.callback(made.tenants.close)
            return made

        yield opened
