"""One contract, on SQLite and on PostgreSQL."""

import uuid

import pytest

from afterwit.core.scope import Scope
from afterwit.store import Database, Store


@pytest.fixture(scope="session")
def url(new_database):
    """One database for many tests, each in a project of its own."""
    return new_database()


@pytest.fixture
def store(url):
    database = Database(url)
    yield Store(database, Scope("local", uuid.uuid4().hex))
    database.close()


@pytest.fixture
def project(store, url):
    from afterwit import Project

    with Project.open(store.scope.project, database_url=url) as opened:
        yield opened
