"""A server for tests: in this process, or on a loopback port.

from tests.server.harness import served  # noqa: F401 - a fixture

def test_it(served):
    served.client(served.token("reader")).get("/playbook")
    Project.open("shop", org="acme", server_url=served.url, token=served.token())
"""

import socket
import threading
import time
from dataclasses import dataclass

import pytest
import uvicorn
from starlette.testclient import TestClient

from afterwit.core.scope import Scope
from afterwit.project import Project
from afterwit.server import devices, people
from afterwit.server.app import create_app
from afterwit.server.callers import Org
from afterwit.server.limits import Limits
from afterwit.workflows.tenants import Tenants

ORG, PROJECT = "acme", "shop"
UNLIMITED = Limits(rate=1e9, anonymous_rate=1e9)


@dataclass(frozen=True)
class Person:
    id: str
    token: str
    refresh_token: str
    cookie: str


class Served:
    """`settings` are the operator's, such as `database_url`. `skip(seconds)` moves the server's clock."""

    def __init__(self, home, *, limits=UNLIMITED, **settings):
        self.tenants = Tenants(home, settings)
        self._skipped = 0
        self.app = create_app(self.tenants, limits=limits, clock=lambda: time.time() + self._skipped)
        self.accounts = self.app.state.gate.accounts
        self._server = self._thread = None
        self._port = 0

    def skip(self, seconds):
        self._skipped += seconds

    def token(self, role="admin", *, org=ORG, project=PROJECT, **options):
        """A service token. The project is made if it is missing; None is every project of the org."""
        return self.accounts.issue_token(Org.of_operator(org), project, role, **options).secret

    def person(self, role="admin", *, org=ORG, email=None):
        """A member with one browser and one device signed in."""
        invite = people.invite(self.accounts, Org.of_operator(org), email or f"{role}@example.com", role)
        browser = people.accept(self.accounts, invite.secret)
        code = devices.start(self.accounts, "cli", None, None)
        self.approve(code.credential.name, browser.credential.user_id)
        signed = devices.poll(self.accounts, code.secret)
        return Person(signed.caller.id, signed.access.secret, signed.refresh.secret, browser.secret)

    def approve(self, user_code, user_id, approved=True):
        """What the approval page does."""
        devices.decide(self.accounts, user_code, user_id, approved=approved, most=20)

    def project(self, name=PROJECT, org=ORG):
        """The server's own copy, with no HTTP between. Do not close it."""
        return Project(self.tenants.workspace(Scope(org, name)))

    def client(self, token=None, *, org=None, project=None):
        """In this process, with no socket."""
        headers = {"Authorization": token and f"Bearer {token}", "X-ACE-Org": org, "X-ACE-Project": project}
        return TestClient(self.app, headers={name: value for name, value in headers.items() if value})

    @property
    def url(self):
        """Listens from the first use on."""
        if not self._port:
            self.start()
        return f"http://127.0.0.1:{self._port}"

    def start(self):
        """After `stop`, on the same port."""
        listener = socket.create_server(("127.0.0.1", self._port))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._port = listener.getsockname()[1]
        self._server = uvicorn.Server(uvicorn.Config(self.app, log_config=None, access_log=False, ws="none"))
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()
        while not self._server.started and self._thread.is_alive():
            time.sleep(0.005)

    def stop(self):
        if self._server:
            self._server.should_exit = True
            self._thread.join()
        self._server = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        self.tenants.close()


@pytest.fixture
def served(home, tmp_path):
    """Its home is not the test's own, so a client in the test shares nothing with it."""
    with Served(tmp_path / "server") as server:
        yield server
