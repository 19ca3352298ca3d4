"""The methods of `Project` that say how it stands, and keep it in order."""

from afterwit.project.opening import Opened


class Overview(Opened):
    pass
