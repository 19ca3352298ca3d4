"""The methods of `Project` that edit its playbook. None of them calls a model."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from afterwit.core.lessons import Lesson
from afterwit.project.browsing import Browsing
from afterwit.project.twins import awaitable
from afterwit.workflows.playbook import deltas, edit
from afterwit.workflows.playbook.deltas import Action
from afterwit.workflows.playbook.edit import Edited


class Playbook(Browsing):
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

    def rollback(self, version: int | None = None) -> int:
        """Serve any version; by default, the one before the live one. Returns its number."""
        return edit.rollback(self._workspace, version)

    aadd = awaitable(add)
    aupdate = awaitable(update)
    amerge = awaitable(merge)
    aretire = awaitable(retire)
    arestore = awaitable(restore)
    adelta = awaitable(delta)
    aclear = awaitable(clear)
    arollback = awaitable(rollback)
