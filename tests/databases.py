"""Empty databases: SQLite, and a real PostgreSQL server that listens only on a private socket."""

import os
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def postgres():
    """Makes an empty database, and returns its URL."""
    psycopg = pytest.importorskip("psycopg")
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True), shutil.which("initdb")][0]
    if found is None:
        pytest.skip("PostgreSQL is not installed: there is no initdb")
    user = "nobody" if os.geteuid() == 0 else None  # the server refuses to run as root

    # pytest's own folders are closed to other users, and too deep for the name of a socket.
    with tempfile.TemporaryDirectory(prefix="pg") as folder:

        def run(program, *arguments):
            command = [Path(found).resolve().with_name(program), "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        def create():
            name = f"test_{uuid.uuid4().hex}"
            with psycopg.connect(host=folder, user="afterwit", dbname="postgres", autocommit=True) as connection:
                connection.execute(f"CREATE DATABASE {name}")
            return f"postgresql+psycopg://afterwit@/{name}?host={folder}"

        if user:
            shutil.chown(folder, user)
        run("initdb", "-U", "afterwit", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        run("pg_ctl", "-l", "log", "-o", f"-F -c listen_addresses='' -k {folder}", "start")
        try:
            yield create
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


@pytest.fixture(scope="session", params=["sqlite", "postgresql"])
def new_database(request, tmp_path_factory):
    if request.param == "postgresql":
        return request.getfixturevalue("postgres")
    return lambda: f"sqlite:///{tmp_path_factory.mktemp('store')}/afterwit.db"
