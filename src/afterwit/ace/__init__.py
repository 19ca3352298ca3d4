"""The classes of `ace-agents`, as a door onto an Afterwit project."""

from afterwit.ace.framework import AceFramework
from afterwit.ace.playbook import Bullet, ContextPlaybook

__all__ = ["AceFramework", "Bullet", "ContextPlaybook"]
