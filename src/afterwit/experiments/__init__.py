"""The rules of an experiment: its plan, its evidence and its verdict. No I/O."""

from afterwit.experiments.canary import Canary, Finding, Unit
from afterwit.experiments.metrics import Metric
from afterwit.experiments.outlook import Outlook
from afterwit.experiments.plan import Plan

__all__ = ["Canary", "Finding", "Metric", "Outlook", "Plan", "Unit"]
