"""Bringing a store up to today's schema, all at once or not at all."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from afterwit.core.errors import RunError
from afterwit.core.state import FORMAT


def is_current(connection: Connection) -> bool:
    """Raise for a store that a newer release wrote."""
    if not inspect(connection).has_table("alembic_version"):
        return False
    found = str(connection.scalar(text("SELECT version_num FROM alembic_version")))
    if not found.isdigit() or int(found) > FORMAT:
        raise RunError(
            f"This store has format {found}, and this Afterwit reads formats up to {FORMAT}."
            " It was left unchanged: upgrade Afterwit to open it."
        )
    return int(found) == FORMAT


def upgrade(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    command.upgrade(config, "head")
