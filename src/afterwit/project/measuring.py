"""The methods of `Project` that say whether it helps, and why an answer came about."""

from afterwit.project.opening import Opened


class Measuring(Opened):
    pass
