"""Prompts: versions that never change, and a pointer to the live one."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy import func

from afterwit.core import ids
from afterwit.core.errors import NotFoundError
from afterwit.store import audit
from afterwit.store.schema import prompt_versions, prompts
from afterwit.store.scope import Query, Transaction
from afterwit.store.texts import TextReader, TextWriter


@dataclass(frozen=True, slots=True, kw_only=True)
class Prompt:
    slug: str
    description: str = ""
    live: int = 1
    trail: Sequence[int] = ()
    """The versions that were live before, oldest first. A rollback takes the last."""
    deployed_at: str | None = None
    """When the optimiser last promoted a version or began a canary."""
    created_at: str = field(default_factory=ids.now)


@dataclass(frozen=True, slots=True, kw_only=True)
class PromptVersion:
    slug: str
    number: int
    parent: int
    text: str
    locked: tuple[str, ...] = ()
    source: str = "user"
    note: str = ""
    created_at: str = field(default_factory=ids.now)


def listed(tx: Transaction, slug: str | None = None) -> list[Prompt]:
    query = tx.select(prompts, *(prompts.c[name] for name in Prompt.__dataclass_fields__)).order_by(prompts.c.slug)
    return [Prompt(**row._asdict()) for row in tx.rows(query if slug is None else query.where(prompts.c.slug == slug))]


def get(tx: Transaction, slug: str) -> Prompt:
    for prompt in listed(tx, slug):
        return prompt
    raise NotFoundError(f"This project has no prompt '{slug}'. `afterwit prompt list` lists them.")


def save(tx: Transaction, prompt: Prompt) -> None:
    row = {name: getattr(prompt, name) for name in Prompt.__dataclass_fields__}
    tx.insert(prompts, [row], replacing=("live", "trail", "deployed_at"))


def serve(tx: Transaction, slug: str, number: int) -> None:
    prompt = get(tx, slug)
    if version(tx, slug, number).number != prompt.live:
        tx.update(prompts, prompts.c.slug == slug, live=number, trail=[*prompt.trail, prompt.live])
        audit.note(tx, "prompt.serve", slug=slug, version=number)


def version(tx: Transaction, slug: str, number: int | None = None) -> PromptVersion:
    """The live one by default."""
    live = get(tx, slug).live
    number = live if number is None else number
    for found in (
        _read(tx, _versions(tx, slug).where(prompt_versions.c.number == number)) if abs(number) < 2**31 else ()
    ):
        return found
    raise NotFoundError(f"The prompt '{slug}' has no version {number}. `afterwit prompt show {slug}` lists them.")


def versions(tx: Transaction, slug: str) -> list[PromptVersion]:
    return _read(tx, _versions(tx, slug).order_by(prompt_versions.c.number))


def add_version(
    tx: Transaction, slug: str, text: str, *, parent: int, locked: Sequence[str], source: str, note: str
) -> PromptVersion:
    """Store a version without serving it."""
    newest = tx.select(prompt_versions, func.max(prompt_versions.c.number)).where(prompt_versions.c.slug == slug)
    number, texts = (tx.scalar(newest) or 0) + 1, TextWriter()
    row = {"slug": slug, "number": number, "parent": parent, "source": source, "note": note, "created_at": ids.now()}
    tx.insert(prompt_versions, [row | {"text_id": texts.id(text), "locked_id": texts.json(list(locked))}])
    texts.save(tx)
    return version(tx, slug, number)


def _versions(tx: Transaction, slug: str) -> Query:
    return tx.select(prompt_versions).where(prompt_versions.c.slug == slug)


def _read(tx: Transaction, query: Query) -> list[PromptVersion]:
    rows = tx.rows(query)
    texts = TextReader(tx, (key for row in rows for key in (row.text_id, row.locked_id)))
    return [
        PromptVersion(
            text=texts.text(row.text_id),
            locked=tuple(texts.json(row.locked_id, ())),
            **{name: getattr(row, name) for name in ("slug", "number", "parent", "source", "note", "created_at")},
        )
        for row in rows
    ]
