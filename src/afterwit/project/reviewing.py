"""The methods of `Project` for what waits for a person."""

from collections.abc import Sequence

from afterwit.core.lessons import DEFAULT_SECTION, Lesson
from afterwit.project.opening import Opened
from afterwit.project.twins import awaitable
from afterwit.workflows.playbook import anchoring, review
from afterwit.workflows.playbook.review import Reviewed, Waiting


class Reviewing(Opened):
    def waiting(self, *, gone: Sequence[str] | None = None) -> list[Waiting]:
        """Pending lessons and edits, proposed guards, lessons whose files have gone, and experiments that have won.

        `gone` names those of `anchors()` that have gone. By default they are looked for in this project's checkout,
        if the process is in it.
        """
        return review.waiting(self._workspace, self._gone(gone))

    def approve(self, ids: Sequence[str], *, reason: str = "", gone: Sequence[str] | None = None) -> Reviewed:
        """Do what each one's `if_approved` says: for all of them, or none. This is a person's act, never a model's."""
        return review.decide(self._workspace, ids, self._gone(gone), approve=True, reason=reason)

    def reject(self, ids: Sequence[str], *, reason: str = "", gone: Sequence[str] | None = None) -> Reviewed:
        return review.decide(self._workspace, ids, self._gone(gone), approve=False, reason=reason)

    def propose(
        self, content: str, *, section: str | None = None, domain: str | None = None, reason: str = ""
    ) -> Lesson:
        """Add a rule on a model's word: it waits for review. A text that the playbook has, or had, changes nothing."""
        section = section or DEFAULT_SECTION
        lesson = Lesson(content=content, section=section, domain=domain, reason=reason, source="agent")
        return review.propose(self._workspace, lesson)

    def draft_pending(self, ids: Sequence[str]) -> int:
        """The number of an unserved version in which these pending lessons are live, for `start_experiment`."""
        return review.draft(self._workspace, ids)

    def anchors(self) -> list[str]:
        """The files that live lessons are tied to."""
        return anchoring.listed(self._workspace)

    def _gone(self, given: Sequence[str] | None) -> set[str]:
        return set(anchoring.gone(self._workspace) if given is None else given)

    awaiting = awaitable(waiting)
    aapprove = awaitable(approve)
    areject = awaitable(reject)
    apropose = awaitable(propose)
    adraft_pending = awaitable(draft_pending)
    aanchors = awaitable(anchors)
