"""The bases of `Project`, each imported on first use, for a command that needs only one."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from afterwit.project.browsing import Browsing
    from afterwit.project.coding import Coding
    from afterwit.project.experimenting import Experimenting
    from afterwit.project.measuring import Measuring
    from afterwit.project.overview import Overview
    from afterwit.project.playbook import Playbook
    from afterwit.project.prompting import Prompting
    from afterwit.project.reviewing import Reviewing
    from afterwit.project.transferring import Transferring

__all__ = [
    "Browsing",
    "Coding",
    "Experimenting",
    "Measuring",
    "Overview",
    "Playbook",
    "Prompting",
    "Reviewing",
    "Transferring",
]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'afterwit.project.parts' has no attribute {name!r}")
    return getattr(import_module(f"afterwit.project.{name.lower()}"), name)
