"""A project that lives for one measurement."""

from contextlib import contextmanager
from tempfile import TemporaryDirectory

from afterwit import Project


@contextmanager
def scratch_project(**settings):
    """The database is named too, or AFTERWIT_DATABASE_URL would send the benchmark to the user's own."""
    with (
        TemporaryDirectory() as home,
        Project.open("benchmark", home=home, database_url=f"sqlite:///{home}/store.db", **settings) as project,
    ):
        yield project
