"""The tool calls among episodes' steps, in a form that can be counted without reading the steps."""

from collections.abc import Sequence
from typing import NamedTuple

from afterwit.core import ids
from afterwit.core.calls import ToolCall, call_in
from afterwit.core.episodes import Output
from afterwit.store.echoes import is_echo
from afterwit.store.schema import outputs
from afterwit.store.schema.charting import tool_calls
from afterwit.store.scope import Transaction
from afterwit.store.texts import TextReader, TextWriter

WINDOW = 1_000
"""No more calls than this are ever read, so no more of one episode are kept."""


class Made(NamedTuple):
    call: ToolCall
    episode: str
    created_at: str


def note(tx: Transaction, changed: Sequence[Output], time: str | None = None) -> int:
    """For outputs whose steps are new. Their calls take the place of the episode's earlier ones. Returns how many."""
    latest, texts, now = {output.episode: output for output in changed}, TextWriter(), time or ids.now()
    rows = [
        {
            "episode_id": episode,
            "position": position,
            "tool_id": texts.id(call.tool),
            "failed": call.failed,
            "code_id": texts.optional(call.code),
            "duration_ms": call.duration_ms,
            "breaker": call.breaker,
            "created_at": now,
        }
        for episode, output in latest.items()
        for position, call in enumerate(map(call_in, output.steps[-WINDOW:]))
        if call
    ]
    tx.delete_among(tool_calls, tool_calls.c.episode_id, latest)
    texts.save(tx)
    tx.insert(tool_calls, rows)
    return len(rows)


def note_earlier(tx: Transaction) -> None:
    """A store of format 1 has steps, and no calls noted from them."""
    noted = tx.select(tool_calls, tool_calls.c.position).where(tool_calls.c.episode_id == outputs.c.episode_id)
    query = tx.select(outputs, outputs.c.episode_id, outputs.c.steps_id, outputs.c.created_at)
    query = query.where(outputs.c.steps_id.is_not(None), ~noted.exists())
    newest = tx.rows(query.order_by(outputs.c.created_at.desc(), outputs.c.number.desc()).limit(WINDOW))
    counts: dict[str, int] = {}
    for episode, steps, time in newest:  # one at a time, since steps may take megabytes
        if episode not in counts and sum(counts.values()) < WINDOW:
            counts[episode] = note(tx, [Output(episode=episode, steps=TextReader(tx, [steps]).json(steps, ()))], time)


def latest(tx: Transaction, *, once: bool = False) -> list[Made]:
    """Newest first. With `once`, not those of episodes that repeat another."""
    order = (tool_calls.c.created_at.desc(), tool_calls.c.position.desc())
    names = ("tool_id", "failed", "code_id", "duration_ms", "breaker", "episode_id", "created_at")
    query = tx.select(tool_calls, *(tool_calls.c[name] for name in names)).order_by(*order).limit(WINDOW)
    rows = tx.rows(query.where(~is_echo(tx, tool_calls.c.episode_id)) if once else query)
    texts = TextReader(tx, {key for row in rows for key in (row[0], row[2])})
    return [
        Made(ToolCall(texts.text(tool), failed, texts.text(code), duration, breaker), episode, time)
        for tool, failed, code, duration, breaker, episode, time in rows
    ]
