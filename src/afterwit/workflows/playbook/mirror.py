"""Keeping a JSON file and a project the same, when either may have been edited."""

import json
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from filelock import FileLock

from afterwit.core.errors import RunError
from afterwit.core.lessons import Change, Lesson
from afterwit.core.text import digest
from afterwit.exchange import Entry, bullets, read_playbook
from afterwit.files import write_atomically
from afterwit.store import Transaction, feedback, lessons, playbook
from afterwit.workflows.playbook.edit import cleaned
from afterwit.workflows.playbook.transfer import entries_of, with_distinct_ids
from afterwit.workflows.playbook.trust import as_decided
from afterwit.workflows.workspace import Workspace

_EDITABLE = ("content", "answer", "section", "domain", "pinned", "details")


def mirror(workspace: Workspace, path: Path, *, create: bool) -> list[Entry]:
    """Take in what was edited in the file since we last saw it, then write the playbook back to it.

    Without `create`, a file that cannot be written is only read, so a read-only playbook can be served.
    """
    folder = workspace.folder / "mirrors"
    folder.mkdir(parents=True, exist_ok=True)
    copy = folder / f"{digest(str(path.resolve()))}.json"
    with FileLock(folder / "lock"):
        taken = _read(copy)
        while True:  # an editor does not honour our lock, and may save while we wait for the store
            seen, edited = _modified(path), _read(path)
            entries, taken = take_edits(workspace, taken, edited), edited
            if _modified(path) == seen:
                break
        if not (create or entries or path.exists() or copy.exists()):
            return entries
        try:
            _write(path, entries)
            taken = entries
        except OSError as error:
            if create:
                raise RunError(f"{path} cannot be written: {error.strerror}. The store has the playbook.") from error
        finally:
            _write(copy, taken)
            copy.with_suffix(".path").write_bytes(bytes(path.resolve()))
    return entries


def refresh_mirrors(workspace: Workspace) -> None:
    """After an erase, whose text would otherwise stay in the files and in our copies of them."""
    for note in (workspace.folder / "mirrors").glob("*.path"):
        path = Path(os.fsdecode(note.read_bytes()))
        if path.exists():
            mirror(workspace, path, create=True)
        else:
            note.with_suffix(".json").unlink(missing_ok=True)


def take_edits(workspace: Workspace, base: Sequence[Entry], edited: Sequence[Entry]) -> list[Entry]:
    """Apply the difference between two states of a copy. What the copy did not touch stays as the store has it."""
    redact = workspace.redactor()
    old, new = ({entry.lesson.id: entry for entry in with_distinct_ids(state)} for state in (base, edited))
    with workspace.store.write() as tx:
        known = {lesson.id: lesson for lesson in lessons.current(tx, old | new)}
        changes = [
            Change.revise(known[key], source="user", reason="Removed from the playbook file.", status="retired")
            for key in old
            if key in known and key not in new
        ]
        for key, entry in new.items():
            was = old[key].lesson if key in old else None
            if was is None or was.says() != entry.lesson.says():
                lesson = cleaned(_merged(known.get(key), was, entry.lesson), redact)
                before = (known[key],) if key in known else ()
                changes.append(Change((as_decided(lesson, *before) if before else lesson,), before))
        twins = playbook.publish(tx, changes, "edit of the playbook file").twins
        for key, entry in new.items():
            if key in old or key not in known:
                _vote(tx, twins.get(key, entry.lesson).id, old.get(key) or Entry(entry.lesson), entry)
        return entries_of(tx)


def _merged(stored: Lesson | None, was: Lesson | None, now: Lesson) -> Lesson:
    """The stored lesson, with those fields that the copy changed."""
    edits = {name: getattr(now, name) for name in _EDITABLE if was is None or getattr(was, name) != getattr(now, name)}
    return replace(stored or now, source="user", status=now.status, reason=now.reason, episodes=(), **edits)


def _vote(tx: Transaction, lesson: str, was: Entry, now: Entry) -> None:
    """Counts move by what the copy added or took away, but never below zero."""
    if (was.helpful, was.harmful) != (now.helpful, now.harmful):
        held = feedback.credit(tx, [lesson])[lesson]
        move = {
            "legacy_helpful": max(now.helpful - was.helpful, -held.helpful),
            "legacy_harmful": max(now.harmful - was.harmful, -held.harmful),
        }
        feedback.add_credit(tx, {lesson: move})


def _modified(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None


def _read(path: Path) -> list[Entry]:
    return read_playbook(path)[0] if path.exists() else []


def _write(path: Path, entries: Sequence[Entry]) -> None:
    document = json.dumps(bullets.to_document(entries), ensure_ascii=False, indent=2).encode() + b"\n"
    if not path.exists() or path.read_bytes() != document:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, document)
