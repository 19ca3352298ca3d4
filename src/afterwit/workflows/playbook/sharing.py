"""Keeping a team file and a playbook in step. Each side's changes since the last exchange are kept."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from afterwit.core.errors import InputError
from afterwit.core.lessons import Change, Lesson
from afterwit.core.text import digest
from afterwit.exchange import read_text, team
from afterwit.files import write_atomically
from afterwit.store import lessons, playbook
from afterwit.workflows.playbook import trust
from afterwit.workflows.playbook.edit import cleaned
from afterwit.workflows.playbook.transfer import Imported
from afterwit.workflows.workspace import Workspace

Marks = Mapping[str, Sequence[str]]


def take_in(workspace: Workspace, text: str, source: str, seen: Marks) -> Imported:
    """`seen` is the file as it was last imported or exported. What has left it since then retires."""
    read, redact = team.read(text, source), workspace.redactor()
    marks = team.marks(read)
    left = {key: mark[0] for key, mark in seen.items() if key not in marks and mark}
    texts = set(left.values()) - {lesson.key for lesson in read}
    with workspace.store.write() as tx:
        known = {lesson.id: lesson for lesson in lessons.current(tx, [*marks, *left])}
        # A teammate's lesson may live here under another id, so it is also found by its text.
        gone = {old.id: old for old in (*lessons.with_keys(tx, texts), *known.values()) if old.id not in marks}
        changes = [
            Change.revise(old, source="import", reason="Deleted from the team file.", status="retired")
            for old in gone.values()
            if old.status == "live"
        ]
        retired = len(changes)
        same = {old.key: old for old in lessons.with_keys(tx, (lesson.key for lesson in read)) if old.id not in gone}
        for lesson in read:
            old = known.get(lesson.id) or same.get(lesson.key)
            if old is None:
                changes.append(Change((cleaned(lesson, redact),)))
            elif tuple(seen.get(lesson.id, ())) != marks[lesson.id]:
                changes.append(Change((trust.as_decided(_onto(old, cleaned(lesson, redact)), old),), (old,)))
        published = playbook.publish(tx, changes, "import")
    held = known.keys() | gone.keys() | {old.id for old in same.values()}
    added = sum(lesson.id not in held for lesson in published.written)
    updated = len(published.written) - added - retired
    return Imported(len(read), added, updated, len(read) - added - updated, published.version, retired)


def seen(folder: Path, path: Path) -> Marks:
    note = _note(folder, path)
    return dict(json.loads(note.read_bytes())) if note.exists() else {}


def remember(folder: Path, path: Path, text: str) -> None:
    """Only hashes are kept, so `erase` has nothing to do here."""
    note = _note(folder, path)
    note.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(note, json.dumps(team.marks(team.read(text, str(path)))).encode())


def check_taken_in(folder: Path, path: Path, rules: Sequence[Lesson]) -> None:
    """Writing over a teammate's edits would lose them."""
    if path.exists():
        marks = team.marks(team.read(read_text(path), str(path)))
        if marks not in ({key: tuple(mark) for key, mark in seen(folder, path).items()}, team.marks(rules)):
            raise InputError(f"{path} has changes that were not imported. Run `afterwit import {path}` first.")


def _note(folder: Path, path: Path) -> Path:
    return folder / "shared" / f"{digest(str(path.resolve()))}.json"


def _onto(old: Lesson, read: Lesson) -> Lesson:
    kept = {name: value for name, value in old.details.items() if name not in (*team.DETAILS, trust.REJECTED)}
    return replace(read, id=old.id, created_at=old.created_at, details=kept | dict(read.details))
