"""Importing and exporting a playbook."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pydantic_core import to_json

from afterwit.core import ids
from afterwit.core.errors import InputError
from afterwit.core.lessons import Change, Lesson
from afterwit.core.text import estimate_tokens
from afterwit.exchange import Entry, bullets, paper
from afterwit.exchange.files import parse_playbook
from afterwit.learning import tasks
from afterwit.learning.generator import briefing
from afterwit.recall.context import render
from afterwit.store import Transaction, feedback, lessons, playbook, projects
from afterwit.workflows.playbook import trust
from afterwit.workflows.playbook.edit import cleaned
from afterwit.workflows.workspace import Workspace

Format = Literal["json", "paper", "prompt"]


@dataclass(frozen=True, slots=True)
class Imported:
    read: int
    added: int
    updated: int
    repeats: int
    """Entries that said the same as another, in the file or already in the playbook."""
    version: int | None
    retired: int = 0
    """Those that were deleted from a team file."""


def import_text(workspace: Workspace, text: str, source: str) -> Imported:
    """All of the file or none. A lesson with a known id is updated; importing twice changes nothing."""
    entries, task = parse_playbook(text, source)
    redact = workspace.redactor()
    entries = [replace(entry, lesson=cleaned(entry.lesson, redact)) for entry in with_distinct_ids(entries)]
    if task:
        tasks.check_metric(task.metric)
    with workspace.store.write() as tx:
        if task and projects.task(tx) is None:
            projects.save_task(tx, replace(task, instructions=redact(task.instructions)))
        known = {lesson.id: lesson for lesson in lessons.current(tx, (entry.lesson.id for entry in entries))}
        changes = [_as_change(entry, known.get(entry.lesson.id)) for entry in entries]
        published = playbook.publish(tx, changes, "import")
        added = {lesson.id for lesson in published.written if lesson.id not in known}
        counts: defaultdict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for entry in entries:
            holder = published.twins.get(entry.lesson.id, entry.lesson).id
            if holder in added and (entry.helpful or entry.harmful):
                counts[holder]["legacy_helpful"] += entry.helpful
                counts[holder]["legacy_harmful"] += entry.harmful
        held = feedback.credit(tx, counts)
        feedback.add_credit(tx, {key: count for key, count in counts.items() if key not in held})
    written = len(published.written)
    return Imported(len(entries), len(added), written - len(added), len(entries) - written, published.version)


def _as_change(entry: Entry, known: Lesson | None) -> Change:
    lesson = entry.lesson
    if known is None:
        return Change((lesson,))
    if entry.text_only:
        moved = paper.heading_of(lesson.section) != paper.heading_of(known.section)
        section = lesson.section if moved else known.section
        lesson = Change.revise(known, source="import", content=lesson.content, section=section, status="live").after[0]
    return Change((trust.as_decided(replace(lesson, created_at=known.created_at), known),), (known,))


def entries_of(tx: Transaction) -> list[Entry]:
    credit = feedback.credit(tx)
    return [
        Entry(lesson, max(credit[lesson.id].helpful, 0), max(credit[lesson.id].harmful, 0))
        for lesson in lessons.current(tx)
        if lesson.status != "retired"
    ]


def export(workspace: Workspace, form: Format) -> str:
    with workspace.store.read() as tx:
        entries, task = entries_of(tx), projects.task(tx)
    if form == "json":
        # The standard library indents in pure Python, which takes longer than reading the lessons.
        return to_json(bullets.to_document(entries, task), indent=2).decode() + "\n"
    live = [entry for entry in entries if entry.lesson.status == "live"]
    if form == "paper":
        if examples := sum(entry.lesson.kind == "example" for entry in live):
            raise InputError(f"The paper's format cannot hold this playbook's {examples:,} examples. Use JSON.")
        return paper.write(live)
    if form != "prompt":
        raise InputError(f"The format must be json, paper or prompt, not {form!r}.")
    chosen = workspace.settings()
    shown = _for_any_input([entry.lesson for entry in live], chosen.example_tokens)
    return "\n\n".join(filter(None, [briefing(task) if task else "", render(shown)])) + "\n"


def _for_any_input(live: Sequence[Lesson], example_tokens: int) -> list[Lesson]:
    """Pasted text cannot retrieve, so it takes every rule, then an example of each answer in turn."""
    seen: defaultdict[str | None, int] = defaultdict(int)

    def turn(example: Lesson) -> int:
        seen[example.answer] += 1
        return seen[example.answer]

    shown = [lesson for lesson in live if lesson.kind == "rule"]
    for example in sorted((lesson for lesson in live if lesson.kind == "example"), key=turn):
        if (size := estimate_tokens(render([example]))) <= example_tokens:
            example_tokens -= size
            shown.append(example)
    return shown


def with_distinct_ids(entries: Sequence[Entry]) -> list[Entry]:
    """Resuming the paper's code restarts its numbering, so a file may use one id for several rules."""
    seen: set[str] = set()
    distinct = []
    for number, entry in enumerate(entries):
        lesson = entry.lesson
        if lesson.id in seen:
            entry = replace(entry, lesson=replace(lesson, id=ids.lesson_id(lesson.id, lesson.key, number)))
        seen.add(entry.lesson.id)
        distinct.append(entry)
    return distinct
