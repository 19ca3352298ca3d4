"""Finding what was derived from an episode or a lesson, and deleting it with its text."""

import json
from collections.abc import Collection, Sequence
from dataclasses import asdict

from sqlalchemy import Table

from afterwit.core.injection import with_texts
from afterwit.store import attempts, feedback, lessons, projects, schema, trainings
from afterwit.store.schema import episodes, jobs, outputs, revisions, servings, texts, vectors
from afterwit.store.schema.work import teachers
from afterwit.store.scope import Transaction
from afterwit.store.texts import TextWriter

ERASED = "[erased]"
LEAST_QUOTE_LENGTH = 16
"""A shorter rule may well be in other texts by chance."""
_MERGED = "Merged into "
_READ_COMMENTS = ("trace", "autopilot")
"""The sources of revisions that a model wrote with an episode's comment before it."""


def episodes_of_user(tx: Transaction, user: str) -> set[str]:
    asked = tx.rows(tx.select(episodes, episodes.c.id).where(episodes.c.user == user))
    reported = tx.rows(tx.select(outputs, outputs.c.episode_id).where(outputs.c.user == user))
    expired = tx.rows(tx.select(teachers, teachers.c.episode_id).where(teachers.c.user == user))
    return {row[0] for row in (*asked, *reported, *expired)}


def episodes_of_same_trace(tx: Transaction, wanted: Collection[str]) -> set[str]:
    query = tx.select(outputs, outputs.c.episode_id, outputs.c.part_of).where(outputs.c.part_of.is_not(None))
    firsts = {*wanted, *(row[1] for row in tx.rows_among(query, outputs.c.episode_id, wanted))}
    return firsts | {row[0] for row in tx.rows_among(query, outputs.c.part_of, firsts)}


def episodes_with_example(tx: Transaction, lesson: str) -> set[str]:
    """A worked example is an episode's input, so its text lives on there."""
    query = tx.select(revisions, revisions.c.content_id, revisions.c.episodes)
    rows = tx.rows(query.where(revisions.c.lesson_id == lesson, revisions.c.answer_id.is_not(None)))
    asked = tx.rows_among(tx.select(episodes, episodes.c.id), episodes.c.input_id, (row[0] for row in rows))
    return {row[0] for row in asked} | {key for row in rows for key in row[1]}


def lessons_from(tx: Transaction, wanted: Collection[str]) -> set[str]:
    """Lessons of which any revision was learned from these episodes, or is one of their training rows."""
    taught = tx.select(episodes, episodes.c.input_id).where(episodes.c.source.in_(("train", "online")))
    inputs = {row[0] for row in tx.rows_among(taught, episodes.c.id, wanted)}
    columns = (revisions.c.lesson_id, revisions.c.episodes, revisions.c.content_id, revisions.c.answer_id)
    echoing = {episode for episode, _ in _echoes(tx, wanted)}
    return {
        row.lesson_id
        for row in tx.rows(tx.select(revisions, *columns, revisions.c.source))
        if any(key in wanted for key in row.episodes)
        or (row.answer_id and row.content_id in inputs)
        or (row.source in _READ_COMMENTS and not echoing.isdisjoint(row.episodes))
    }


def with_heirs(tx: Transaction, wanted: Collection[str]) -> set[str]:
    """These lessons, and those that were reworded when one of them was merged in."""
    found, unseen = set(wanted), list(wanted)
    while unseen:
        for merged in lessons.history(tx, unseen.pop()):
            heir = merged.reason.removeprefix(_MERGED).removesuffix(".")
            if merged.reason.startswith(_MERGED) and heir not in found:
                history = lessons.history(tx, heir)
                before = {each.content for each in history if each.version < merged.version}
                if any(each.version == merged.version and each.content not in before for each in history):
                    found.add(heir)
                    unseen.append(heir)
    return found


def erase(tx: Transaction, episode_ids: Collection[str], lesson_ids: Collection[str]) -> None:
    feedback.withdraw(tx, episode_ids)
    rules = {each.content for key in lesson_ids for each in lessons.history(tx, key) if each.kind == "rule"}
    credit = feedback.credit(tx, lesson_ids)
    # Refused edits and the steps of unfinished jobs hold models' words about rows that they do not name.
    freed = {row[0] for row in tx.rows(tx.select(schema.rejections, schema.rejections.c.edit_id))}
    freed |= attempts.forget_traffic(tx) | trainings.forget_words(tx)
    tx.delete(schema.rejections)
    tx.delete(schema.job_steps)
    tx.update(schema.access.receipts, request="", reply=[])  # the keys stay, or a retry would store the text again
    tx.update(jobs, jobs.c.error.is_not(None), error=ERASED)
    tx.update(jobs, jobs.c.result.is_not(None), result=None)
    tx.update(jobs, jobs.c.status == "failed", arguments=None)
    said = schema.feedback.c
    for episode, text in _echoes(tx, episode_ids):
        tx.update(schema.feedback, said.episode_id == episode, said.comment_id == text, comment_id=None)
    freed |= delete_episodes(tx, episode_ids)
    for table in schema.metadata.sorted_tables:
        if "lesson_id" in table.c and table is not servings:
            freed |= _delete(tx, table, "lesson_id", lesson_ids)
    # Other episodes' feedback still names these lessons, and revising or erasing it subtracts from these counts.
    counts = {key: {n: v for n, v in asdict(held).items() if v and n.startswith("n_")} for key, held in credit.items()}
    feedback.add_credit(tx, {key: count for key, count in counts.items() if count})
    freed |= _unquote(tx, sorted((rule for rule in rules if len(rule) >= LEAST_QUOTE_LENGTH), key=len, reverse=True))
    free_texts(tx, freed)
    tx.update(schema.projects, erasures=projects.state(tx).erasures + 1)


def delete_episodes(tx: Transaction, wanted: Collection[str]) -> set[str]:
    """With every row that names them. Returns the ids of the texts that they pointed at."""
    freed = _delete(tx, episodes, "id", wanted)
    for table in schema.metadata.sorted_tables:
        if "episode_id" in table.c:
            freed |= _delete(tx, table, "episode_id", wanted)
    return freed


def free_texts(tx: Transaction, freed: set[str]) -> None:
    """Delete those that nothing points at any more."""
    for table in schema.metadata.sorted_tables:
        for column in schema.text_columns(table):
            freed = freed - {row[0] for row in tx.rows_among(tx.select(table, column).distinct(), column, freed)}
    tx.delete_among(texts, texts.c.id, freed)
    tx.delete_among(vectors, vectors.c.text_id, freed)


def _echoes(tx: Transaction, wanted: Collection[str]) -> list[tuple[str, str]]:
    """A prompt to a coding agent is also kept as the comment on the task before it: that task, and the text's id."""
    query = tx.select(episodes, episodes.c.session, episodes.c.input_id).where(episodes.c.session.is_not(None))
    said, found = schema.feedback.c, []
    for session, text in tx.rows_among(query, episodes.c.id, wanted):
        beside = tx.select(episodes, episodes.c.id).where(episodes.c.session == session)
        echoing = tx.select(schema.feedback, said.episode_id).where(
            said.comment_id == text, said.episode_id.in_(beside)
        )
        found += [(row[0], text) for row in tx.rows(echoing)]
    return found


def _unquote(tx: Transaction, rules: Sequence[str]) -> set[str]:
    """Blank these rules in the searches and traces that quote them. Returns the ids of the texts as they were."""

    def blanked(text: str) -> str:
        for rule in rules:
            text = text.replace(rule, ERASED)
        return text

    quoting: dict[str, str] = {}
    for start in {form for rule in rules for form in (rule[:200], json.dumps(rule[:200], ensure_ascii=False)[1:-1])}:
        query = tx.select(texts, texts.c.id, texts.c.body).where(texts.c.body.contains(start, autoescape=True))
        quoting |= {row[0]: row[1] for row in tx.rows(query)}
    writer = TextWriter()
    for table in (episodes, outputs, schema.feedback):
        for column in schema.text_columns(table):
            for row in tx.rows_among(tx.select(table, column, *table.primary_key), column, quoting):
                body, is_json = quoting[row[0]], column.name in ("steps_id", "details_id")
                new = writer.json(with_texts(json.loads(body), blanked)) if is_json else writer.id(blanked(body))
                same = (part == value for part, value in zip(table.primary_key, row[1:], strict=True))
                tx.update(table, *same, **{column.name: new})
    writer.save(tx)
    return set(quoting)


def _delete(tx: Transaction, table: Table, by: str, keys: Collection[str]) -> set[str]:
    """Returns the ids of the texts that the deleted rows pointed at."""
    pointers = schema.text_columns(table)
    rows = tx.rows_among(tx.select(table, *pointers), table.c[by], keys) if pointers else []
    tx.delete_among(table, table.c[by], keys)
    return {key for row in rows for key in row if key}
