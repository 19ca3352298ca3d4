"""Decisions and intervals for scores from 0 to 1. No I/O and only the standard library."""

from afterwit.stats.intervals import Estimate, estimate, estimate_gain
from afterwit.stats.paired import PairedTest, Verdict, shared_alpha
from afterwit.stats.wealth import Wealth

__all__ = ["Estimate", "PairedTest", "Verdict", "Wealth", "estimate", "estimate_gain", "shared_alpha"]
