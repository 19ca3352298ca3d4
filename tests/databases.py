"""Empty databases: SQLite, and a real PostgreSQL server that listens only on a private socket."""

import os
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

import pytest


def find_initdb():
    return [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True), shutil.which("initdb")][0]


class Cluster:
    """Unless it is `durable`, it never waits for the disk."""

    def __init__(self, *, durable=False):
        self._programs = Path(find_initdb()).resolve().parent
        self._user = "nobody" if os.geteuid() == 0 else None  # the server refuses to run as root
        self._sync = "" if durable else "-F"

    def __enter__(self):
        # pytest's own folders are closed to other users, and too deep for the name of a socket.
        self._folder = tempfile.mkdtemp(prefix="pg")
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run("initdb", "-U", "afterwit", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        if Path(self._folder, "data", "postmaster.pid").exists():
            self.crash()
        shutil.rmtree(self._folder)

    def start(self):
        self._run("pg_ctl", "-l", "log", "-o", f"{self._sync} -c listen_addresses='' -k {self._folder}", "start")

    def crash(self):
        """With no checkpoint, so the next start recovers from the log."""
        self._run("pg_ctl", "-m", "immediate", "stop")

    def create(self):
        """Makes an empty database, and returns its URL."""
        import psycopg

        name = f"test_{uuid.uuid4().hex}"
        with psycopg.connect(host=self._folder, user="afterwit", dbname="postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"postgresql+psycopg://afterwit@/{name}?host={self._folder}"

    def _run(self, program, *arguments):
        command = [self._programs / program, "-D", "data", *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, check=True, stdout=subprocess.DEVNULL)


def require_postgres():
    pytest.importorskip("psycopg")
    if find_initdb() is None:
        pytest.skip("PostgreSQL is not installed: there is no initdb")


@pytest.fixture(scope="session")
def postgres():
    """Makes an empty database, and returns its URL."""
    require_postgres()
    with Cluster() as cluster:
        yield cluster.create


@pytest.fixture(scope="session", params=["sqlite", "postgresql"])
def new_database(request, tmp_path_factory):
    if request.param == "postgresql":
        return request.getfixturevalue("postgres")
    return lambda: f"sqlite:///{tmp_path_factory.mktemp('store')}/afterwit.db"
