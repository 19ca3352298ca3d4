"""The methods of `Project` for prompts and experiments."""

from afterwit.project.opening import Opened


class Prompting(Opened):
    pass
