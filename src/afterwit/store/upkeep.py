"""Checking a store, and dropping what can be made again."""

from afterwit.store.database import Database
from afterwit.store.schema import vectors
from afterwit.store.scope import Transaction


def damage(database: Database) -> list[str] | None:
    """What SQLite finds wrong on reading every page. None for PostgreSQL, which has no such check built in."""
    with database.read() as connection:
        if connection.dialect.name != "sqlite":
            return None
        return [row[0] for row in connection.exec_driver_sql("PRAGMA integrity_check") if row[0] != "ok"]


def drop_vectors(tx: Transaction) -> None:
    tx.delete(vectors)
