"""One schema for SQLite and PostgreSQL. Each module holds the queries for one noun, on a `Transaction`."""

from afterwit.store.database import Database
from afterwit.store.scope import Store, Transaction

__all__ = ["Database", "Store", "Transaction"]
