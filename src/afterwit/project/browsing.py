"""The methods of `Project` that read its playbook."""

from collections.abc import Sequence

from afterwit.core.lessons import Lesson, Status, Version
from afterwit.core.patterns import Pattern
from afterwit.core.task import Task
from afterwit.project.opening import Opened
from afterwit.project.twins import awaitable
from afterwit.workflows.playbook import browse
from afterwit.workflows.playbook.browse import Difference


class Browsing(Opened):
    @property
    def task(self) -> Task | None:
        """What the project was trained for, if it has been."""
        return browse.task(self._workspace)

    @property
    def version(self) -> int:
        """The number of the live version."""
        return self._workspace.state().live_version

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

    def find(self, *, ids: Sequence[str] = (), rules: Sequence[str] = ()) -> list[Pattern]:
        """The lessons of any status that have one of these ids, or say the same as one of these rules. Oldest first."""
        return browse.find(self._workspace, *([given] if isinstance(given, str) else given for given in (ids, rules)))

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

    alessons = awaitable(lessons)
    afind = awaitable(find)
    atop = awaitable(top)
    adomains = awaitable(domains)
    arevisions = awaitable(revisions)
    ahistory = awaitable(history)
    adiff = awaitable(diff)
