"""Bringing a store to today's schema."""

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Engine, create_engine, event, inspect, text

from afterwit import InputError, Project, RunError
from afterwit.store import Database, migrations, schema


def test_the_migrations_build_exactly_the_schema(store):
    with store.database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []
        for table in schema.metadata.tables.values():
            keys = inspect(connection).get_pk_constraint(table.name)["constrained_columns"]
            assert keys == [column.name for column in table.primary_key]


def test_the_stated_format_is_the_newest_migration():
    assert ScriptDirectory(migrations.__path__[0]).get_current_head() == str(migrations.FORMAT)


def test_an_interrupted_migration_leaves_no_table_and_is_done_again(new_database):
    url = new_database()

    def interrupt(connection, cursor, statement, *_):
        if "CREATE TABLE versions" in statement:
            raise KeyboardInterrupt

    event.listen(Engine, "before_cursor_execute", interrupt)
    try:
        with pytest.raises(KeyboardInterrupt):
            Database(url)
    finally:
        event.remove(Engine, "before_cursor_execute", interrupt)

    engine = create_engine(url)
    assert inspect(engine).get_table_names() == []
    engine.dispose()
    with Project.open("test", database_url=url) as project:
        assert project.add("A rule.").version == 1


def test_a_store_from_a_newer_release_is_refused_and_left_as_it_is(new_database):
    url = new_database()
    database = Database(url)
    with database.write() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '999'"))

    with pytest.raises(RunError, match=r"format 999.*upgrade Afterwit"):
        Project.open("test", database_url=url)

    with database.read() as connection:
        assert connection.scalar(text("SELECT version_num FROM alembic_version")) == "999"
        assert connection.scalar(text("SELECT count(*) FROM projects")) == 0
    database.close()


def test_a_file_that_is_no_database_is_reported_and_left_as_it_is(home):
    home.mkdir()
    (file := home / "afterwit.db").write_text("Not a database. " * 100)
    with pytest.raises(RunError, match=r"afterwit\.db cannot be used"):
        Project.open("test")
    assert file.read_text() == "Not a database. " * 100


def test_a_bad_database_url_is_bad_input():
    with pytest.raises(InputError, match="database URL"):
        Project.open("test", database_url="not a url")
