"""What all tables have in common."""

from typing import Any

from sqlalchemy import (
    Column,
    ForeignKey,
    Index,
    MetaData,
    String,
    Table,
)

metadata = MetaData()
ID = String(64)
TIME = String(32)


def key(name: str, kind: Any = ID) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def required(name: str, kind: Any = ID) -> Column[Any]:
    return Column(name, kind, nullable=False)


def scoped(name: str, *columns: Column[Any] | Index) -> Table:
    """Every row of a project's data names its org and project, and its key starts with the project."""
    project = Column("project_id", ID, ForeignKey("projects.id"), primary_key=True)
    return Table(name, metadata, required("org_id"), project, *columns)


def pointer(name: str, **options: bool) -> Column[Any]:
    """Points at a row of `texts`. Erasing follows these, and any column called `episode_id` or `lesson_id`."""
    return Column(name, ID, info={"text": True}, **options)  # type: ignore[arg-type]


def text_columns(table: Table) -> list[Column[Any]]:
    return [column for column in table.c if column.info.get("text")]
