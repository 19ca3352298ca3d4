"""Finding what was derived from an episode or a lesson, and deleting it with its text."""

from collections.abc import Collection

from sqlalchemy import Table

from afterwit.store import feedback, projects, schema
from afterwit.store.schema import episodes, jobs, outputs, revisions, servings, texts, vectors
from afterwit.store.scope import Transaction


def episodes_of_user(tx: Transaction, user: str) -> set[str]:
    asked = tx.rows(tx.select(episodes, episodes.c.id).where(episodes.c.user == user))
    reported = tx.rows(tx.select(outputs, outputs.c.episode_id).where(outputs.c.user == user))
    return {row[0] for row in (*asked, *reported)}


def episodes_of_same_trace(tx: Transaction, wanted: Collection[str]) -> set[str]:
    query = tx.select(outputs, outputs.c.episode_id, outputs.c.part_of).where(outputs.c.part_of.is_not(None))
    firsts = {*wanted, *(row[1] for row in tx.rows_among(query, outputs.c.episode_id, wanted))}
    return firsts | {row[0] for row in tx.rows_among(query, outputs.c.part_of, firsts)}


def episodes_with_example(tx: Transaction, lesson: str) -> set[str]:
    """A worked example is an episode's input, so its text lives on there."""
    query = tx.select(revisions, revisions.c.content_id).where(revisions.c.answer_id.is_not(None))
    inputs = [row[0] for row in tx.rows(query.where(revisions.c.lesson_id == lesson))]
    return {row[0] for row in tx.rows_among(tx.select(episodes, episodes.c.id), episodes.c.input_id, inputs)}


def lessons_from(tx: Transaction, wanted: Collection[str]) -> set[str]:
    """Lessons of which any revision was learned from these episodes, or is one of their training rows."""
    taught = tx.select(episodes, episodes.c.input_id).where(episodes.c.source.in_(("train", "online")))
    inputs = {row[0] for row in tx.rows_among(taught, episodes.c.id, wanted)}
    columns = (revisions.c.lesson_id, revisions.c.episodes, revisions.c.content_id, revisions.c.answer_id)
    return {
        row.lesson_id
        for row in tx.rows(tx.select(revisions, *columns))
        if any(key in wanted for key in row.episodes) or (row.answer_id and row.content_id in inputs)
    }


def erase(tx: Transaction, episode_ids: Collection[str], lesson_ids: Collection[str]) -> None:
    feedback.withdraw(tx, episode_ids)
    # Refused edits and the steps of unfinished jobs hold models' words about rows that they do not name.
    freed = {row[0] for row in tx.rows(tx.select(schema.rejections, schema.rejections.c.edit_id))}
    tx.delete(schema.rejections)
    tx.delete(schema.job_steps)
    tx.delete_among(jobs, jobs.c.episode_id, episode_ids)
    freed |= _delete(tx, episodes, "id", episode_ids)
    for table in schema.metadata.sorted_tables:
        if "episode_id" in table.c and table is not jobs:
            freed |= _delete(tx, table, "episode_id", episode_ids)
        if "lesson_id" in table.c and table is not servings:
            freed |= _delete(tx, table, "lesson_id", lesson_ids)
    for table in schema.metadata.sorted_tables:
        for column in schema.text_columns(table):
            freed -= {row[0] for row in tx.rows_among(tx.select(table, column).distinct(), column, freed)}
    tx.delete_among(texts, texts.c.id, freed)
    tx.delete_among(vectors, vectors.c.text_id, freed)
    tx.update(schema.projects, erasures=projects.state(tx).erasures + 1)


def _delete(tx: Transaction, table: Table, by: str, keys: Collection[str]) -> set[str]:
    """Returns the ids of the texts that the deleted rows pointed at."""
    pointers = schema.text_columns(table)
    rows = tx.rows_among(tx.select(table, *pointers), table.c[by], keys) if pointers else []
    tx.delete_among(table, table.c[by], keys)
    return {key for row in rows for key in row if key}
