"""The methods of `Project` that read and edit its playbook. None of them calls a model."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from afterwit.core.lessons import DEFAULT_SECTION, EXAMPLES_SECTION, Lesson, Status, Version
from afterwit.core.patterns import Pattern
from afterwit.core.task import Task
from afterwit.project.opening import Opened
from afterwit.project.twins import awaitable
from afterwit.workflows import browse, edit, transfer
from afterwit.workflows.browse import Difference
from afterwit.workflows.transfer import Format, Imported


class Playbook(Opened):
    @property
    def task(self) -> Task | None:
        """What the project was trained for, if it has been."""
        return browse.task(self._workspace)

    def add(
        self,
        content: str,
        *,
        answer: str | None = None,
        section: str | None = None,
        domain: str | None = None,
        pinned: bool = False,
    ) -> Lesson:
        """Add a rule, or with `answer` a worked example. Adding the same text again returns the same lesson."""
        section = section or (DEFAULT_SECTION if answer is None else EXAMPLES_SECTION)
        lesson = Lesson(content=content, answer=answer, section=section, domain=domain, pinned=pinned)
        return edit.add(self._workspace, lesson)

    def update(
        self,
        lesson: str,
        content: str | None = None,
        *,
        answer: str | None = None,
        section: str | None = None,
        domain: str | None = None,
        pinned: bool | None = None,
    ) -> Lesson:
        """Change what is given. The lesson keeps its id, credit and history."""
        given = {"content": content, "answer": answer, "section": section, "domain": domain, "pinned": pinned}
        return edit.update(self._workspace, lesson, {k: v for k, v in given.items() if v is not None}, "update")

    def merge(self, lessons: Sequence[str], content: str | None = None) -> Lesson:
        """Keep the first lesson, with `content` if given, and retire the others."""
        return edit.merge(self._workspace, lessons, content)

    def retire(self, lesson: str, *, reason: str = "") -> Lesson:
        return edit.update(self._workspace, lesson, {"status": "retired"}, "retire", reason)

    def restore(self, lesson: str) -> Lesson:
        return edit.update(self._workspace, lesson, {"status": "live"}, "restore")

    def clear(self) -> int:
        """Serve the empty playbook and forget the task. Returns the version that `rollback` can bring back."""
        return edit.clear(self._workspace)

    def lessons(
        self, *, section: str | None = None, status: Status | None = "live", version: int | None = None
    ) -> list[Pattern]:
        """Lessons with their credit, oldest first. A `status` of None gives the retired and pending ones too."""
        return browse.patterns(self._workspace, section=section, status=status, version=version)

    def revisions(self, lesson: str) -> list[Lesson]:
        """All that a lesson has said, with what wrote each revision and why."""
        return browse.revisions(self._workspace, lesson)

    def history(self) -> list[Version]:
        """The playbook's versions, newest first."""
        return browse.history(self._workspace)

    def diff(self, old: int | None = None, new: int | None = None) -> Difference:
        """`new` is by default the live version, and `old` the one that `new` was made from."""
        return browse.diff(self._workspace, old, new)

    def rollback(self, version: int | None = None) -> int:
        """Serve any version; by default, the one before the live one. Returns its number."""
        return edit.rollback(self._workspace, version)

    def import_file(self, path: str | PathLike[str]) -> Imported:
        """Read a JSON playbook or the ACE paper's text format."""
        return transfer.import_file(self._workspace, Path(path))

    def export(self, format: Format = "json") -> str:
        """`json` and `paper` can be imported again; `prompt` is text to paste."""
        return transfer.export(self._workspace, format)

    aadd = awaitable(add)
    aupdate = awaitable(update)
    amerge = awaitable(merge)
    aretire = awaitable(retire)
    arestore = awaitable(restore)
    aclear = awaitable(clear)
    alessons = awaitable(lessons)
    arevisions = awaitable(revisions)
    ahistory = awaitable(history)
    adiff = awaitable(diff)
    arollback = awaitable(rollback)
    aimport_file = awaitable(import_file)
    aexport = awaitable(export)
