"""Episodes, with what was served and what came of it. Append-only: writing one again changes nothing."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from afterwit.core import ids
from afterwit.core.episodes import Episode, Holdout, Output, Selected, Serving, spellings
from afterwit.store import calls
from afterwit.store.schema import episodes, exposures, outputs, servings
from afterwit.store.schema.holdouts import holdouts
from afterwit.store.scope import Record, Transaction
from afterwit.store.texts import TextReader, TextWriter

_PLAIN_FIELDS = ("id", "source", "version", "session", "user", "created_at")


def append(tx: Transaction, new: Sequence[Episode]) -> None:
    texts = TextWriter()
    held = known(tx, (episode.id for episode in new))
    new = [episode for episode in new if episode.id not in held]
    rows = [
        {name: getattr(episode, name) for name in _PLAIN_FIELDS}
        | {"input_id": texts.id(episode.input), "details_id": texts.json(episode.details)}
        for episode in new
    ]
    texts.save(tx)
    tx.insert(episodes, rows)
    tx.insert(holdouts, ({"episode_id": each.id, **asdict(each.holdout)} for each in new if each.holdout))
    tx.insert(
        servings,
        (
            {
                "episode_id": episode.id,
                "position": position,
                "lesson_id": serving.lesson,
                "log_id": ids.log_id(episode.id, serving.lesson),
                "probability": serving.probability,
            }
            for episode in new
            for position, serving in enumerate(episode.served)
        ),
    )


def append_outputs(tx: Transaction, new: Sequence[Output]) -> None:
    """An episode's latest output is the one that counts; repeating it adds nothing."""
    texts = TextWriter()
    latest = {row.episode_id: row._asdict() for row in _output_rows(tx, (item.episode for item in new))}
    rows, stepped = [], []
    for item in new:
        row: dict[str, Any] = {
            "episode_id": item.episode,
            "text_id": texts.optional(item.text),
            "steps_id": texts.json(item.steps),
            "details_id": texts.json(item.details),
            "part_of": item.part_of,
            "user": item.user,
        }
        last = latest.get(item.episode, {"number": 0})
        if row["steps_id"] != last.get("steps_id"):
            stepped.append(item)
        if not row.items() <= last.items():
            latest[item.episode] = row | {"number": last["number"] + 1, "created_at": ids.now()}
            rows.append(latest[item.episode])
    texts.save(tx)
    tx.insert(outputs, rows)
    calls.note(tx, stepped)


def known(tx: Transaction, wanted: Iterable[str]) -> set[str]:
    return {row[0] for row in tx.rows_among(tx.select(episodes, episodes.c.id), episodes.c.id, wanted)}


def get(tx: Transaction, wanted: Iterable[str]) -> list[Episode]:
    """Those that exist, oldest first."""
    rows = sorted(tx.rows_among(tx.select(episodes), episodes.c.id, wanted), key=lambda row: row.created_at)
    texts = TextReader(tx, (key for row in rows for key in (row.input_id, row.details_id)))
    shown, drawn = served(tx, (row.id for row in rows)), held_out(tx, (row.id for row in rows))
    return [
        Episode(
            input=texts.text(row.input_id),
            details=texts.json(row.details_id, {}),
            served=tuple(shown[row.id]),
            holdout=drawn.get(row.id),
            **{name: getattr(row, name) for name in _PLAIN_FIELDS},
        )
        for row in rows
    ]


def inputs(tx: Transaction, wanted: Iterable[str]) -> dict[str, str]:
    query = tx.select(episodes, episodes.c.id, episodes.c.input_id)
    rows = tx.rows_among(query, episodes.c.id, wanted)
    texts = TextReader(tx, (row[1] for row in rows))
    return {row[0]: texts.text(row[1]) for row in rows}


def served(tx: Transaction, wanted: Iterable[str]) -> defaultdict[str, list[Serving]]:
    query = tx.select(servings, servings.c.episode_id, servings.c.lesson_id, servings.c.probability)
    query = query.order_by(servings.c.episode_id, servings.c.position)
    found = defaultdict(list)
    for row in tx.rows_among(query, servings.c.episode_id, wanted):
        found[row[0]].append(Serving(row[1], row[2]))
    return found


def held_out(tx: Transaction, wanted: Iterable[str]) -> dict[str, Holdout]:
    return {
        row.episode_id: Holdout(row.rate, row.whole, tuple(Selected(*item) for item in row.lessons))
        for row in tx.rows_among(tx.select(holdouts), holdouts.c.episode_id, wanted)
    }


def experiments_of(tx: Transaction, wanted: Iterable[str]) -> dict[str, str | None]:
    query = tx.select(exposures, exposures.c.episode_id, exposures.c.experiment_id)
    return {row[0]: row[1] for row in tx.rows_among(query, exposures.c.episode_id, wanted)}


def latest_outputs(tx: Transaction, wanted: Iterable[str]) -> dict[str, Output]:
    rows = {row.episode_id: row for row in _output_rows(tx, wanted)}.values()
    texts = TextReader(tx, (key for row in rows for key in (row.text_id, row.steps_id, row.details_id)))
    return {
        row.episode_id: Output(
            episode=row.episode_id,
            text=texts.text(row.text_id),
            steps=texts.json(row.steps_id, ()),
            part_of=row.part_of,
            user=row.user,
            details=texts.json(row.details_id, {}),
        )
        for row in rows
    }


def parts(tx: Transaction, firsts: Iterable[str]) -> dict[str, str]:
    """The other searches of the tasks that began with these, each with its first."""
    query = tx.select(outputs, outputs.c.episode_id, outputs.c.part_of)
    return dict(sorted((row[0], row[1]) for row in tx.rows_among(query, outputs.c.part_of, firsts)))


def in_session(tx: Transaction, session: str) -> list[str]:
    """The searches that were pinned to a session, oldest first."""
    query = tx.select(episodes, episodes.c.id, episodes.c.created_at, episodes.c.source)
    rows = tx.rows(query.where(episodes.c.session.in_(spellings(session))))
    return [row.id for row in sorted(rows, key=lambda row: row.created_at) if row.source == "recall"]


def logged(tx: Transaction, log_ids: Iterable[int]) -> dict[int, tuple[str, str]]:
    """The episode and the lesson behind each log id that exists."""
    query = tx.select(servings, servings.c.log_id, servings.c.episode_id, servings.c.lesson_id)
    wanted = (number for number in log_ids if 0 <= number < 2**63)
    return {row[0]: (row[1], row[2]) for row in tx.rows_among(query, servings.c.log_id, wanted)}


def learned_inputs(tx: Transaction, *, before: str) -> list[str]:
    """The inputs that a reflector may have seen, which makes them unfit to test on."""
    query = tx.select(episodes, episodes.c.input_id).distinct()
    rows = tx.rows(query.where(episodes.c.source.in_(("train", "online")), episodes.c.created_at < before))
    texts = TextReader(tx, (row[0] for row in rows))
    return [texts.text(row[0]) for row in rows]


def _output_rows(tx: Transaction, wanted: Iterable[str]) -> list[Record]:
    query = tx.select(outputs).order_by(outputs.c.episode_id, outputs.c.number)
    return tx.rows_among(query, outputs.c.episode_id, wanted)
