"""Alembic runs this file. The caller owns the connection and its transaction."""

from alembic import context

from afterwit.store.schema import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    render_as_batch=True,
    transactional_ddl=True,
)
context.run_migrations()
