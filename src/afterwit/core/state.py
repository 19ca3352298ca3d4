"""How far a project has got. Anything derived from the store is current while this is unchanged."""

from dataclasses import dataclass

FORMAT = 2
"""The store's format: the newest migration. Stated here so that an ordinary start does not import Alembic."""


@dataclass(frozen=True, slots=True)
class State:
    live_version: int
    playbook_clock: int
    feedback_clock: int
    erasures: int
    created_at: str
    experiment: str | None = None
    """The open experiment on the playbook, if there is one."""

    def follows(self, earlier: "State") -> bool:
        """Whether what was derived at `earlier` can be brought up to date, and need not be made again."""
        same_life = (self.created_at, self.erasures) == (earlier.created_at, earlier.erasures)
        return (
            same_life
            and self.playbook_clock >= earlier.playbook_clock
            and self.feedback_clock >= earlier.feedback_clock
        )
