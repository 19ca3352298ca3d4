"""Finding the turns that are due, in a few queries however many projects there are."""

import json
import logging
import math
import time
from collections.abc import Callable, Iterator, Sequence

from afterwit.core.errors import InputError
from afterwit.core.scope import Scope
from afterwit.settings import Settings
from afterwit.store import turns
from afterwit.worker.duties import Duty
from afterwit.workflows.tenants import Tenants

ROSTER_SECONDS = 10
"""How long a change of settings may go unnoticed."""
MOST_LOOK_SECONDS = 30
log = logging.getLogger("afterwit.worker")


class Schedule:
    def __init__(self, tenants: Tenants, duties: Sequence[Duty], clock: Callable[[], float] = time.time) -> None:
        self._tenants, self._duties, self._clock = tenants, duties, clock
        self._roster: dict[str, tuple[Scope, Settings | None]] = {}
        self._read_at = -math.inf
        self._looked_at = dict.fromkeys((duty.name for duty in duties), -math.inf)

    def due(self) -> list[tuple[Scope, Duty]]:
        now = self._clock()
        # A duty that rests for long need not be looked at often.
        duties = [d for d in self._duties if abs(now - self._looked_at[d.name]) >= min(d.rest / 10, MOST_LOOK_SECONDS)]
        with self._tenants.database.read() as connection:
            found = [(key, duty) for duty in duties for key in turns.due(connection, duty.name, duty.waiting, now)]
            if found and (abs(now - self._read_at) > ROSTER_SECONDS or any(k not in self._roster for k, _ in found)):
                self._roster, self._read_at = dict(self._with_settings(turns.roster(connection))), now
        self._looked_at |= {duty.name: now for duty in duties}
        known = ((*self._roster[key], duty) for key, duty in found)
        return [(scope, duty) for scope, chosen, duty in known if chosen and duty.wanted(chosen)]

    def _with_settings(
        self, roster: Sequence[tuple[Scope, dict[str, object]]]
    ) -> Iterator[tuple[str, tuple[Scope, Settings | None]]]:
        """Most projects keep the same settings, so one of each sort is asked."""
        loaded: dict[str, Settings | None] = {}
        for scope, kept in roster:
            if (sort := json.dumps(kept, sort_keys=True)) not in loaded:
                try:
                    loaded[sort] = self._tenants.workspace(scope).settings()
                except InputError as error:
                    loaded[sort] = None
                    log.warning("%s is passed over: %s", scope.project_id, error)
            yield scope.project_id, (scope, loaded[sort])
