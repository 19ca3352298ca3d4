"""The one place where a hook opens its project. A hook only reads through it, and logs its search to the spool."""

import os
from pathlib import Path

from afterwit import identity
from afterwit.client import links
from afterwit.workflows.workspace import Workspace


def open_workspace(home: str, folder: str) -> Workspace:
    """The project follows from the working folder, so this moves there."""
    os.chdir(identity.checkout_root(Path(folder)))
    return links.open_workspace(Path(home), {})
