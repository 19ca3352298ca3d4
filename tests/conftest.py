"""Every test gets a private home and an embedder with no download, and sees none of the developer's settings."""

import multiprocessing
import os

import pytest
from hypothesis import settings

from tests.databases import new_database, postgres  # noqa: F401 - fixtures

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads make small products crawl on a busy machine

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.startswith(("AFTERWIT_", "ACT_")) or name.endswith(("_API_KEY", "_BASE_URL")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("AFTERWIT_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("AFTERWIT_EMBEDDER", "words")
    return tmp_path / "home"


@pytest.fixture
def real_embedder(home, monkeypatch):
    """The default embedder, for a test that depends on meaning. It is downloaded once."""
    monkeypatch.delenv("AFTERWIT_EMBEDDER")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working folder."""
    (path := tmp_path / "work").mkdir()
    monkeypatch.chdir(path)
    return path


@pytest.fixture
def project(home):
    from afterwit import Project

    with Project.open("test") as opened:
        yield opened


@pytest.fixture
def cli(home, folder, capsys):
    """Runs the command line in this process: `cli("add", text).code`, or `cli.json("add", text)["id"]`."""
    from tests.cli.terminal import Terminal

    return Terminal(capsys)


@pytest.fixture(scope="session")
def processes():
    """Starts real processes without paying for the imports in each. They do not see a test's environment."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["pytest", "alembic.command", "afterwit.project", "psycopg"])
    return context


@pytest.fixture
def anyio_backend():
    return "asyncio"
