"""Learning from the transcripts that coding agents left before any hook was there."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from filelock import FileLock

from afterwit.coding import transcripts_found
from afterwit.coding.tasks import Task
from afterwit.coding.transcripts_found import READERS, Transcript
from afterwit.core.errors import InputError
from afterwit.core.lessons import Lesson
from afterwit.core.text import digest
from afterwit.files import write_atomically
from afterwit.workflows.repository.coding import Taken

BATCH = 25
"""Tasks in one transaction, and so in memory."""
Progress = Callable[[int, int], None]


@dataclass
class Backfilled:
    transcripts: dict[str, int]
    """How many this repository has, by host."""
    unread: int
    """Files that could not be opened, or are compressed. They may be another repository's."""
    tasks: int = 0
    """Those that the project did not have."""
    skipped_lines: int = 0
    lessons: list[Lesson] = field(default_factory=list)
    """Those that were added or revised, each as it now stands."""


@dataclass
class _Ledger:
    """What was read, as hashes. It keeps out a forked session's copy of its past, and a task that was erased."""

    path: Path
    files: dict[str, str]
    tasks: dict[str, list[str]]

    def unseen(self, transcript: Transcript, *, reflect: bool) -> Iterator[Task]:
        for task in transcript.tasks():
            name, session = digest(task.host, task.key, task.prompt)[:20], digest(task.session)[:8]
            state = digest(len(task.steps), task.answer, task.reply, task.interrupted, reflect)[:8]
            held = self.tasks.get(name)
            if held is None or (held[0] == session and held[1] != state):
                self.tasks[name] = [session, state]
                yield task

    def save(self) -> None:
        write_atomically(self.path, json.dumps({"files": self.files, "tasks": self.tasks}).encode())


def backfill(
    take_in: Callable[[Sequence[Task]], Taken],
    notes: Path,
    hosts: Sequence[str],
    *,
    reflect: bool,
    again: bool,
    progress: Progress | None,
) -> Backfilled:
    """`notes` is the file that says what was read before. Losing it costs time, since no task is stored twice."""
    if unknown := set(hosts) - READERS.keys():
        raise InputError(f"Transcripts can be read for {' and '.join(READERS)}, not for {min(unknown)!r}.")
    hosts = list(dict.fromkeys(hosts or READERS))
    transcripts, unread = transcripts_found.found(Path.cwd(), hosts)
    done = Backfilled({host: sum(each.host == host for each in transcripts) for host in hosts}, unread)
    taught: dict[str, Lesson] = {}
    notes.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(notes.with_suffix(".lock")):
        held = json.loads(notes.read_bytes()) if notes.exists() and not again else {}
        ledger = _Ledger(notes, held.get("files", {}), held.get("tasks", {}))
        for number, transcript in enumerate(transcripts, 1):
            name, state = digest(str(transcript.lines.path)), digest(transcript.size, transcript.modified, reflect)
            if ledger.files.get(name) != state and transcript.lines.path.exists():  # its host clears out old ones
                tasks = ledger.unseen(transcript, reflect=reflect)
                while batch := list(islice(tasks, BATCH)):
                    taken = take_in(batch)
                    done.tasks += taken.new
                    taught |= {lesson.id: lesson for lesson in taken.lessons}
                done.skipped_lines += transcript.lines.skipped
                ledger.files[name] = state
                ledger.save()
            if progress:
                progress(number, len(transcripts))
    done.lessons = list(taught.values())
    return done
