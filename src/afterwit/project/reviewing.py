"""The methods of `Project` for what waits for a person."""

from afterwit.project.opening import Opened


class Reviewing(Opened):
    pass
