import shutil

import pytest

from afterwit import Project
from afterwit.project.remote import line
from afterwit.workflows import tenants, workspace
from tests.server.harness import Served


@pytest.fixture(scope="session")
def _empty_store(tmp_path_factory):
    """Copying a migrated store is far quicker than migrating one."""
    from afterwit.store import Database

    path = tmp_path_factory.mktemp("empty") / "afterwit.db"
    Database(path).close()
    return path


@pytest.fixture(autouse=True)
def _migrated_already(_empty_store, monkeypatch):
    def open_database(home, where, original=workspace.open_database):
        if not isinstance(where, str) and not where.exists():
            where.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(_empty_store, where)
        return original(home, where)

    for module in (workspace, tenants):
        monkeypatch.setattr(module, "open_database", open_database)


@pytest.fixture
def served(home, tmp_path, monkeypatch):
    """Its home is not the test's own. A busy machine must not look like an outage."""
    monkeypatch.setenv("AFTERWIT_SERVER_TIMEOUT", "30")
    with Served(tmp_path / "server") as server:
        yield server


@pytest.fixture
def connect(served, folder):
    """Opens the server's project as a program would, by default with an admin's service token."""
    opened = []

    def open_project(role="admin", **settings):
        token = settings.pop("token", None) or served.token(role)
        opened.append(Project.open("shop", **{"org": "acme", "server_url": served.url, "token": token} | settings))
        return opened[-1]

    yield open_project
    for project in opened:
        project.close()


@pytest.fixture
def remote(connect):
    return connect()


@pytest.fixture
def no_rest(monkeypatch):
    """Every call tries the server, as if the rest after an outage were over."""
    monkeypatch.setattr(line, "REST_SECONDS", 0)


@pytest.fixture
def holding():
    """The names of the files under a folder that hold a text."""
    return lambda folder, text: [
        path.name for path in folder.rglob("*") if path.is_file() and text.encode() in path.read_bytes()
    ]
