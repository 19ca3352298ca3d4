"""The methods of `Project` that read and edit its playbook. None of them calls a model."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from afterwit.core.lessons import Lesson, Status, Version
from afterwit.core.patterns import Pattern
from afterwit.core.task import Task
from afterwit.exchange import read_text, team
from afterwit.project.opening import Opened
from afterwit.project.twins import awaitable
from afterwit.workflows import browse, deltas, edit, instructing, sharing, transfer
from afterwit.workflows.browse import Difference
from afterwit.workflows.deltas import Action
from afterwit.workflows.edit import Edited
from afterwit.workflows.instructing import Exported, Target
from afterwit.workflows.transfer import Format, Imported


class Playbook(Opened):
    @property
    def task(self) -> Task | None:
        """What the project was trained for, if it has been."""
        return browse.task(self._workspace)

    @property
    def version(self) -> int:
        """The number of the live version."""
        return self._workspace.state().live_version

    def add(
        self,
        content: str,
        *,
        answer: str | None = None,
        section: str | None = None,
        domain: str | None = None,
        pinned: bool = False,
        triggers: Mapping[str, Sequence[str]] | None = None,
        guard: bool | Literal["proposed"] | None = None,
        files: Sequence[str] | None = None,
    ) -> Lesson:
        """Add a rule, or with `answer` a worked example. Adding the same text again returns the same lesson.

        `triggers` has lists of `paths`, `commands` and `errors`. With `guard`, a hook denies the calls that they match,
        so pass True only on a person's word: "proposed" waits for one. `files` are those that the rule is about.
        """
        given = {"content": content, "answer": answer, "section": section, "domain": domain, "pinned": pinned}
        return self.delta("add", [given], triggers=triggers, guard=guard, files=files).lessons[0]

    def update(
        self,
        lesson: str,
        content: str | None = None,
        *,
        answer: str | None = None,
        section: str | None = None,
        domain: str | None = None,
        pinned: bool | None = None,
        triggers: Mapping[str, Sequence[str]] | None = None,
        guard: bool | Literal["proposed"] | None = None,
        files: Sequence[str] | None = None,
    ) -> Lesson:
        """Change what is given. The lesson keeps its id, credit and history."""
        given = {"content": content, "answer": answer, "section": section, "domain": domain, "pinned": pinned}
        return self.delta("update", [{"id": lesson, **given}], triggers=triggers, guard=guard, files=files).lessons[0]

    def merge(self, lessons: Sequence[str], content: str | None = None) -> Lesson:
        """Keep the first lesson, with `content` if given, and retire the others."""
        return edit.merge(self._workspace, lessons, content)

    def retire(self, lesson: str, *, reason: str = "") -> Lesson:
        return self.delta("remove", [{"id": lesson, "reason": reason}]).lessons[0]

    def restore(self, lesson: str) -> Lesson:
        return self.delta("restore", [lesson]).lessons[0]

    def delta(
        self, action: Action, bullets: Sequence[str | Mapping[str, Any]] | Mapping[str, Any], **shared: Any
    ) -> Edited:
        """Add, update, remove or restore many lessons in one version: all of them, or none.

        A bullet has `id`, `content`, `answer`, `section`, `domain`, `pinned`, `triggers`, `guard`, `files` and
        `reason`, as far as the action needs them. A text stands for the content of a new lesson, or for the id of one
        that exists. `shared` gives keys to every bullet.
        """
        return deltas.apply(self._workspace, action, bullets, shared)

    def clear(self) -> int:
        """Serve the empty playbook and forget the task. Returns the version that `rollback` can bring back."""
        return edit.clear(self._workspace)

    def lessons(
        self,
        *,
        section: str | None = None,
        domain: str | None = None,
        min_reward: float | None = None,
        status: Status | None = "live",
        version: int | None = None,
    ) -> list[Pattern]:
        """Lessons with their credit, oldest first. A `status` of None gives the retired and pending ones too."""
        return browse.patterns(
            self._workspace, section=section, domain=domain, min_reward=min_reward, status=status, version=version
        )

    def top(
        self, limit: int = 10, *, section: str | None = None, domain: str | None = None, min_reward: float | None = None
    ) -> list[Pattern]:
        """The live lessons with the highest reward, best first."""
        return browse.top(self._workspace, limit=limit, section=section, domain=domain, min_reward=min_reward)

    def domains(self, *, min_patterns: int = 1) -> dict[str | None, int]:
        """How many live lessons each domain has, the largest first. None stands for those without a domain."""
        return browse.domains(self._workspace, min_patterns)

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
        """Read a JSON playbook, the ACE paper's text format, or a team file."""
        text, folder = read_text(Path(path)), self._workspace.folder
        if not team.recognises(text):
            return self.import_text(text, source=str(path))
        done = self.import_text(text, source=str(path), seen=sharing.seen(folder, Path(path)))
        sharing.remember(folder, Path(path), text)
        return done

    def import_text(
        self, text: str, *, source: str = "The text", seen: Mapping[str, Sequence[str]] | None = None
    ) -> Imported:
        """As `import_file`, which also passes what it has `seen` of a team file, so that deletions take effect."""
        if team.recognises(text):
            return sharing.take_in(self._workspace, text, source, seen or {})
        return transfer.import_text(self._workspace, text, source)

    def export(self, format: Format = "json") -> str:
        """`json` and `paper` can be imported again; `prompt` is text to paste."""
        return transfer.export(self._workspace, format)

    def export_to(
        self, target: Target, path: str | PathLike[str] | None = None, *, max_bytes: int | None = None
    ) -> Exported:
        """Write the live rules into this repository: by default, where the coding agent looks for them."""
        place = None if path is None else Path(path)
        return instructing.export(self.lessons(), self._workspace.folder, target, place, max_bytes)

    aadd = awaitable(add)
    aupdate = awaitable(update)
    amerge = awaitable(merge)
    aretire = awaitable(retire)
    arestore = awaitable(restore)
    adelta = awaitable(delta)
    aclear = awaitable(clear)
    alessons = awaitable(lessons)
    atop = awaitable(top)
    adomains = awaitable(domains)
    arevisions = awaitable(revisions)
    ahistory = awaitable(history)
    adiff = awaitable(diff)
    arollback = awaitable(rollback)
    aimport_file = awaitable(import_file)
    aimport_text = awaitable(import_text)
    aexport_to = awaitable(export_to)
    aexport = awaitable(export)
