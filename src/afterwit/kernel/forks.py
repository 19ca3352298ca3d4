"""A forked child has its parent's memory but none of its threads, so held locks would stay held."""

import os
import weakref
from typing import Protocol


class Renewable(Protocol):
    def renew(self) -> None:
        """Make new locks, and forget threads and work in flight."""


_watched: weakref.WeakSet[Renewable] = weakref.WeakSet()


def renew_now_and_after_fork(owner: Renewable) -> None:
    owner.renew()
    _watched.add(owner)


def _renew_all() -> None:
    for owner in list(_watched):
        owner.renew()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_all)
