"""Finding the transcripts of one repository: of its folders and its worktrees, and of no other."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from afterwit import identity
from afterwit.coding import transcripts_claude, transcripts_codex
from afterwit.coding.tasks import Task, linked
from afterwit.coding.transcripts import Lines

READERS = {reader.HOST: reader for reader in (transcripts_claude, transcripts_codex)}
_OPENING_RECORDS = {transcripts_claude.HOST: 200, transcripts_codex.HOST: 1}
"""A transcript names its working folder within so many records."""


@dataclass(frozen=True, slots=True)
class Transcript:
    host: str
    lines: Lines
    size: int
    modified: int

    def tasks(self) -> Iterator[Task]:
        return linked(READERS[self.host].tasks(self.lines))


def found(folder: Path, hosts: Sequence[str]) -> tuple[list[Transcript], int]:
    """Oldest first, and the number of files that could not be read to tell, such as compressed ones."""
    main = identity.project_root(folder)
    roots, ours, unread = [main, *_worktrees(main)], [], 0
    for host in hosts:
        for path in READERS[host].candidates(roots):
            try:
                if path.suffix != ".jsonl":
                    unread += not path.with_suffix("").exists()
                elif _belongs(_folder_of(host, path), roots):
                    ours.append(Transcript(host, Lines(path), path.stat().st_size, path.stat().st_mtime_ns))
            except OSError:
                unread += 1
    return sorted(ours, key=lambda each: (each.modified, each.lines.path)), unread


def _folder_of(host: str, path: Path) -> str:
    return next(filter(None, map(READERS[host].folder_of, islice(Lines(path), _OPENING_RECORDS[host]))), "")


def _belongs(folder: str, roots: Sequence[Path]) -> bool:
    """A worktree that has been deleted is known for as long as git lists it."""
    if not (folder.isprintable() and (path := Path(folder)).is_absolute()):
        return False
    return identity.project_root(path) == roots[0] or any(
        path.is_relative_to(root) and not root.exists() for root in roots[1:]
    )


def _worktrees(main: Path) -> Iterator[Path]:
    for note in (main / ".git" if (main / ".git").is_dir() else main).glob("worktrees/*/gitdir"):
        with suppress(OSError, ValueError):
            yield (note.parent / note.read_text(encoding="utf-8").strip()).resolve().parent
