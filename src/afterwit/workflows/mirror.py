"""Keeping a JSON file and a project the same, when either may have been edited."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from filelock import FileLock

from afterwit.core.errors import RunError
from afterwit.core.lessons import Change
from afterwit.core.text import digest
from afterwit.exchange import Entry, bullets, read_playbook
from afterwit.files import write_atomically
from afterwit.store import feedback, lessons, playbook
from afterwit.workflows.edit import cleaned
from afterwit.workflows.transfer import as_change, entries_of, with_distinct_ids
from afterwit.workflows.workspace import Workspace


def mirror(workspace: Workspace, path: Path, *, create: bool) -> list[Entry]:
    """Take in what was edited in the file since we last saw it, then write the playbook back to it."""
    folder = workspace.home / "mirrors" / workspace.scope.project_id
    folder.mkdir(parents=True, exist_ok=True)
    copy = folder / f"{digest(str(path.resolve()))}.json"
    with FileLock(folder / "lock"):
        base = read_playbook(copy)[0] if copy.exists() else []
        edited = read_playbook(path)[0] if path.exists() else []
        entries = take_edits(workspace, base, edited)
        if not (create or entries or path.exists() or copy.exists()):
            return entries
        document = json.dumps(bullets.to_document(entries), ensure_ascii=False, indent=2).encode() + b"\n"
        try:
            for target in (path, copy):
                if not target.exists() or target.read_bytes() != document:
                    target.parent.mkdir(parents=True, exist_ok=True)
                    write_atomically(target, document)
        except OSError as error:
            raise RunError(f"{path} cannot be written: {error.strerror}. The store has the playbook.") from error
    return entries


def take_edits(workspace: Workspace, base: Sequence[Entry], edited: Sequence[Entry]) -> list[Entry]:
    """Apply the difference between two states of a copy. What the copy did not touch stays as the store has it."""
    redact = workspace.redactor()
    old = {entry.lesson.id: entry for entry in base}
    new = {entry.lesson.id: entry for entry in with_distinct_ids(edited)}
    revised = [e.lesson for key, e in new.items() if key not in old or old[key].lesson.says() != e.lesson.says()]
    with workspace.store.write() as tx:
        known = {lesson.id: lesson for lesson in lessons.current(tx, old | new)}
        changes = [
            Change.revise(known[key], source="user", reason="Removed from the playbook file.", status="retired")
            for key in old.keys() - new.keys()
            if key in known
        ]
        changes += [
            as_change(cleaned(replace(lesson, source="user"), redact), known.get(lesson.id)) for lesson in revised
        ]
        twins = playbook.publish(tx, changes, "edit of the playbook file").twins
        votes = {}
        for key, entry in new.items():
            was = old.get(key) or replace(entry, helpful=0, harmful=0)
            if (entry.helpful, entry.harmful) != (was.helpful, was.harmful) and (key in old or key not in known):
                move = {
                    "legacy_helpful": entry.helpful - was.helpful,
                    "legacy_harmful": entry.harmful - was.harmful,
                }
                votes[twins.get(key, entry.lesson).id] = move
        feedback.add_credit(tx, votes)
        return entries_of(tx)
