"""Stores that earlier releases wrote open whole."""

import json
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import Engine, MetaData, create_engine, event

from afterwit import Project
from afterwit.core.state import FORMAT
from afterwit.store import migrations
from tests.store.released.views import views

RELEASED = Path(__file__).parent / "released"
FORMATS = range(1, FORMAT + 1)


def write_store(url, number, scratch):
    """The kept store, in the tables that its release would have made in this database."""
    with closing(sqlite3.connect(scratch / "kept.db")) as connection:
        connection.executescript((RELEASED / f"format_{number}.sql").read_text(encoding="utf-8"))
        if url.startswith("sqlite"):
            with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as target:
                connection.backup(target)
                target.execute("PRAGMA journal_mode = WAL")
            return
    kept, engine = contents(f"sqlite:///{scratch}/kept.db"), create_engine(url)
    with engine.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", migrations.__path__[0])
        command.upgrade(config, str(number))
        (tables := MetaData()).reflect(connection)
        for table in tables.sorted_tables:
            if rows := kept.get(table.name):
                connection.execute(table.insert(), rows)
    engine.dispose()


def contents(url):
    engine = create_engine(url)
    with engine.connect() as connection:
        (tables := MetaData()).reflect(connection)
        found = {
            name: [row._asdict() for row in connection.execute(table.select().order_by(*table.primary_key))]
            for name, table in tables.tables.items()
            if name != "alembic_version"
        }
    engine.dispose()
    return found


def expected_views(number):
    return json.loads((RELEASED / f"format_{number}.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("number", FORMATS)
def test_every_row_survives_reads_the_same_and_can_be_built_on(new_database, number, tmp_path):
    write_store(url := new_database(), number, tmp_path)
    before = contents(url)

    with Project.open("support", database_url=url) as project:
        after = contents(url)
        for name, rows in before.items():
            kept = [{column: row[column] for column in rows[0]} for row in after[name]] if rows else []
            assert kept == rows, name
        assert views(project) == expected_views(number)

        recalled = project.recall("refunds above $80", explore=False)
        assert recalled.lessons[0].content == "Refunds above $80 need approval."
        assert project.record(recalled.id, success=True, applied=[recalled.lessons[0].id]).reward_change > 0
        assert project.feedback(project.resolve("reply", {"name": "you"}).id, metrics={"stars": 5}).episodes
        assert project.add("A new rule.").version == expected_views(number)["version"] + 1


def die_while_migrating(url, home):
    def kill(connection, cursor, statement, *_):
        if statement.startswith("UPDATE alembic_version"):
            signal.raise_signal(signal.SIGKILL)

    event.listen(Engine, "before_cursor_execute", kill)
    Project.open("support", home=home, database_url=url)


def test_a_kill_at_the_end_of_a_migration_leaves_the_old_store_whole(new_database, processes, tmp_path, home):
    write_store(url := new_database(), 1, tmp_path)
    before = contents(url)

    process = processes.Process(target=die_while_migrating, args=(url, home))
    process.start()
    process.join()

    assert process.exitcode == -signal.SIGKILL
    assert contents(url) == before
    with Project.open("support", database_url=url) as project:
        assert views(project) == expected_views(1)
