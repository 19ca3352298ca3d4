"""Background work for every project of a store. Start at `duties.py`, then `running.py`."""

from afterwit.worker.running import Worker, working

__all__ = ["Worker", "working"]
