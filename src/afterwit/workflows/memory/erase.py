"""Destroying data on request: the one operation that cannot be undone."""

import shutil
from dataclasses import dataclass

from afterwit.coldstart import spool
from afterwit.core.episodes import user_key
from afterwit.core.errors import InputError, NotFoundError
from afterwit.store import Transaction, erasing, experiments, lessons
from afterwit.store.episodes import known
from afterwit.workflows.experiments import following, trials
from afterwit.workflows.memory.outcomes import require
from afterwit.workflows.playbook.mirror import refresh_mirrors
from afterwit.workflows.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Erased:
    episodes: int
    lessons: list[str]


def erase(workspace: Workspace, *, episode: str | None, lesson: str | None, user: str | None) -> Erased:
    """The named thing and all that was derived from it, in every version, cache and file of ours."""
    if sum(name is not None for name in (episode, lesson, user)) != 1:
        raise InputError("Name one thing to erase: an episode, a lesson or a user.")
    database = workspace.store.database
    with database.apart(), workspace.write_with_spool():
        pass  # the spool's files must be gone before, or another process could store an erased episode again
    with workspace.store.write() as tx:
        episodes, derived = _targets(tx, episode, lesson, user)
        if (trial := experiments.open_on(tx, experiments.PLAYBOOK)) and derived & following.tried(tx, trial):
            trials.cut_short(tx, trial, "a lesson on trial was erased")
        erasing.erase(tx, episodes, derived)
    database.afterwards(lambda: _clear_files(workspace))
    return Erased(len(episodes), sorted(derived))


def _clear_files(workspace: Workspace) -> None:
    spool.delete_remains(workspace.folder / "spool")
    shutil.rmtree(workspace.folder / "tasks", ignore_errors=True)  # what hooks have noted, and could store again
    workspace.live.forget()
    refresh_mirrors(workspace)
    workspace.store.database.scrub()


def _targets(tx: Transaction, episode: str | None, lesson: str | None, user: str | None) -> tuple[set[str], set[str]]:
    if lesson is not None:
        if not lessons.history(tx, lesson):
            lessons.get(tx, lesson)
        found = known(tx, erasing.episodes_with_example(tx, lesson))
    elif episode is not None:
        found = {require(tx, episode).id}
    elif not (found := erasing.episodes_of_user(tx, user_key(user) or "")):
        raise NotFoundError("This project has no episode of that user.")
    found |= erasing.episodes_of_same_trace(tx, found)
    return found, erasing.with_heirs(tx, erasing.lessons_from(tx, found) | ({lesson} if lesson else set()))
