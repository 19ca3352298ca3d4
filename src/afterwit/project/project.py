"""`Project`: every use case, in one object."""

from afterwit.project.bootstrapping import Bootstrapping
from afterwit.project.coding import Coding
from afterwit.project.learning import Learning
from afterwit.project.measuring import Measuring
from afterwit.project.memory import Memory
from afterwit.project.optimizing import Optimization
from afterwit.project.overview import Overview
from afterwit.project.playbook import Playbook
from afterwit.project.transferring import Transferring


class Project(Playbook, Transferring, Memory, Learning, Bootstrapping, Optimization, Overview, Coding, Measuring):
    """The scope of everything: a playbook, its task and its episodes.

    Each method has an async twin with an `a` in front: `add` and `aadd`, `train` and `atrain`.
    One object may be shared between threads, and any number of processes may open the same project.
    """
