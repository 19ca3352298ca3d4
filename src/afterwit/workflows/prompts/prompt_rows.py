"""The rows that a prompt is tried on, from a table or from recorded traffic."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

from afterwit.core.calls import outage_in
from afterwit.core.cases import Case
from afterwit.core.credit import METRIC, SUCCESS_FROM
from afterwit.core.episodes import Episode, Feedback, Output
from afterwit.core.errors import InputError
from afterwit.datasets import Columns, input_text
from afterwit.prompts import render, variables
from afterwit.redaction import Redactor
from afterwit.store import Transaction, autopilot, episodes, feedback, prompts
from afterwit.workflows.experiments import metrics
from afterwit.workflows.prompts import recorded
from afterwit.workflows.training.data import Data, Wanted, load_rows, open_table


@dataclass(frozen=True, slots=True)
class Row:
    case: Case
    values: Mapping[str, str]
    message: str
    """What the user says. Without it, the rendered prompt is the whole message."""
    comment: str = ""
    history: str = ""
    user: str | None = None
    created_at: str = ""
    steps: Sequence[Any] = ()
    """What was recorded of its tool calls."""
    query: str = ""
    """What its agent searched the playbook for."""
    served: frozenset[str] = frozenset()
    """The lessons that it was shown then."""
    lessons: str = ""
    """Those to show it now."""
    prompt: str = ""
    """For a search: the prompt that was resolved under the same key."""


def from_table(
    data: Data, wanted: Wanted, template: str, fixed: Mapping[str, str], redact: Redactor, *, own_metric: bool
) -> tuple[list[Row], Sequence[str]]:
    """A variable takes the column of its name. A lone variable with no such column takes the input."""
    data = data if isinstance(data, str | PathLike) else list(data)
    names = [name for name in variables(template) if name not in fixed]
    try:
        by_name = replace(wanted, inputs=[*names, *wanted.input_names])
        read = load_rows(data, by_name, None, redact, own_metric=own_metric)
    except InputError:
        if len(names) != 1:
            raise
        read = load_rows(data, wanted, None, redact, own_metric=own_metric)
        note = (
            f"No column is called {names[0]}, so that variable took the input. If it means something else, give --var."
        )
        return [Row(case, {**fixed, names[0]: case.input}, "") for case in read.cases], (*read.notes, note)
    if read.columns is None or not names:
        rows = [
            Row(case, {**fixed, **dict.fromkeys(names[:1], case.input)}, "" if names else case.input)
            for case in read.cases
        ]
        render(template, rows[0].values)
        return rows, read.notes
    table, columns = open_table(data, by_name, None, labelled=False)
    rest = Columns(columns.inputs[len(names) :], None)
    cells = {Case(redact(input_text(row, columns))).id: row for row in reversed(table.rows)}
    rows = []
    for case in read.cases:
        texts = (redact(input_text(cells[case.id], Columns((column,), None))) for column in columns.inputs)
        values = dict(zip(names, texts, strict=False))
        rows.append(Row(case, {**fixed, **values}, redact(input_text(cells[case.id], rest))))
    return rows, read.notes


def from_episodes(tx: Transaction, wanted: Sequence[str]) -> dict[str, Row]:
    """By episode, oldest first."""
    outputs, said, known = episodes.latest_outputs(tx, wanted), feedback.given(tx, wanted), metrics.known(tx)
    rows = {}
    for episode in episodes.get(tx, wanted):
        latest = list({item.key: item for item in said[episode.id]}.values())
        ratings = [
            f"{metric.name} {metric.value(item.score):g} of {metric.low:g} to {metric.high:g} ({metric.direction})"
            for item in latest
            if item.score is not None and (metric := known.get(item.key.removeprefix(METRIC)))
        ]
        rows[episode.id] = _row(episode, outputs.get(episode.id) or Output(episode=episode.id), latest, ratings)
    return rows


def replayable(tx: Transaction, wanted: Sequence[str]) -> dict[str, Row]:
    """As `from_episodes`, with the tool calls, and the prompt or search that shares each one's key.

    An episode that met an outage is left out, as is one whose tool calls were not recorded whole.
    """
    rows, outputs = from_episodes(tx, wanted), episodes.latest_outputs(tx, wanted)
    found = episodes.get(tx, rows)
    keys = {episode.session for episode in found if episode.session}
    searches, resolved = (
        {each.session: each for each in episodes.get(tx, autopilot.under_keys(tx, keys, source).values())}
        for source in ("recall", "prompt")
    )
    versions = {(each.details["prompt"], each.details["prompt_version"]) for each in resolved.values()}
    templates = {version: prompts.version(tx, *version).text for version in versions}
    kept = {}
    for episode in found:
        steps = outputs[episode.id].steps if episode.id in outputs else ()
        if outage_in(steps) or not recorded.can_replay(steps):
            continue
        search = searches.get(episode.session) if episode.source == "prompt" else episode
        row = replace(rows[episode.id], steps=steps)
        if search:
            row = replace(row, query=search.input, served=frozenset(item.lesson for item in search.served))
        if episode.source != "prompt" and (tied := resolved.get(episode.session)):
            prompt = render(
                templates[tied.details["prompt"], tied.details["prompt_version"]], tied.details["variables"]
            )
            row = replace(row, prompt=prompt, message=tied.input if tied.details["message"] else "")
        kept[episode.id] = row
    return kept


def _row(episode: Episode, output: Output, said: Sequence[Feedback], ratings: Sequence[str]) -> Row:
    """The right answer is a correction if one was given, or else the output if it succeeded."""
    values = episode.details.get("variables", {})
    message = episode.input if episode.details.get("message", True) else ""
    text = "\n".join([*(f"{name}: {value}" for name, value in values.items()), message]).strip()
    outcomes = [item.score for item in said if item.score is not None and not item.key.startswith(METRIC)]
    succeeded = bool(outcomes) and min(outcomes) >= SUCCESS_FROM
    expected = output.details.get("expected") or (output.text if succeeded else None) or None
    comment = " ".join(item.comment for item in said if item.comment)
    parts = {"Answer": output.text, "Rated": ", ".join(ratings), "Comment": comment}
    history = "\n".join(f"{name}: {part}" for name, part in parts.items() if part)
    user = episode.user or episode.session
    return Row(Case(text, expected), values, message, comment, history, user, episode.created_at)
