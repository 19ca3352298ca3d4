"""The methods of `Project` for coding agents' transcripts and mistakes."""

from afterwit.project.opening import Opened


class Coding(Opened):
    pass
