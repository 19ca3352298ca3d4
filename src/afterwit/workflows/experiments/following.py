"""Keeping the autopilot's canary one step from the live playbook, whatever else is changed meanwhile.

The evidence is kept. Both arms take each change at once, and a task's arm is drawn after it, so every score still
compares the playbook of its moment with and without the candidates.
"""

from dataclasses import replace

from afterwit.store import Transaction, lessons, playbook
from afterwit.store.experiments import Stored


def followed(tx: Transaction, stored: Stored, live: int) -> Stored | None:
    """The same revisions, drafted from `live`. None if a lesson that they revise has changed or gone."""
    before = lessons.heads_of(tx, stored.baseline)
    revised = lessons.at(tx, dict.fromkeys(tried(tx, stored), stored.candidate))
    then = lessons.at(tx, {each.id: before[each.id] for each in revised if each.id in before})
    now = lessons.current(tx, (each.id for each in revised))
    if not revised or [(each.id, each.says()) for each in then] != [(each.id, each.says()) for each in now]:
        return None
    return replace(stored, baseline=live, candidate=playbook.write_version(tx, live, revised, "draft", {})[0].version)


def tried(tx: Transaction, stored: Stored) -> set[str]:
    """The lessons in which the two versions of an experiment on the playbook differ."""
    old, new = (lessons.heads_of(tx, number) for number in (stored.baseline, stored.candidate))
    return {key for key in old | new if old.get(key) != new.get(key)}
