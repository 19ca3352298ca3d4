"""The task that goes with a version.

Each playbook that grew from empty may have had its own. While another is live, the task is kept on its first version.
"""

from dataclasses import replace

from afterwit.core.lessons import Version
from afterwit.store.schema import projects, versions
from afterwit.store.scope import Transaction

_KEY = "task"


def switch(tx: Transaction, leaving: int, entering: int) -> None:
    parents = {row[0]: row[1] for row in tx.rows(tx.select(versions, versions.c.number, versions.c.parent))}
    while parents.get(leaving):
        leaving = parents[leaving]
    while parents.get(entering):
        entering = parents[entering]
    if leaving == entering:
        return
    query = tx.select(versions, versions.c.number, versions.c.evidence)
    evidence = {row[0]: row[1] for row in tx.rows_among(query, versions.c.number, (leaving, entering))}
    if leaving:
        task = tx.scalar(tx.select(projects, projects.c.task))
        tx.update(versions, versions.c.number == leaving, evidence=evidence[leaving] | {_KEY: task})
    if _KEY in evidence.get(entering, ()):
        tx.update(projects, task=evidence[entering][_KEY])


def without_task(version: Version) -> Version:
    return replace(version, evidence={name: value for name, value in version.evidence.items() if name != _KEY})
