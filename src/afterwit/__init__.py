"""Afterwit makes an LLM agent better from its own experience, and shows whether it really got better."""

from importlib import import_module

TYPE_CHECKING = False  # importing `typing` would cost a hook a fifth of its time
if TYPE_CHECKING:
    from afterwit.core.cases import Case
    from afterwit.core.errors import AfterwitError, InputError, NotFoundError, RunError
    from afterwit.core.lessons import Lesson
    from afterwit.learning.results import Answer, Score
    from afterwit.models import ScriptedModel
    from afterwit.project import Project

__version__ = "0.1.0"
__all__ = [
    "AfterwitError",
    "Answer",
    "Case",
    "InputError",
    "Lesson",
    "NotFoundError",
    "Project",
    "RunError",
    "Score",
    "ScriptedModel",
]

_HOMES = {
    "Answer": "learning.results",
    "Case": "core.cases",
    "Lesson": "core.lessons",
    "Project": "project",
    "Score": "learning.results",
    "ScriptedModel": "models",
}


def __getattr__(name: str) -> object:
    """Names load on first use, so that `afterwit.kernel` and the command line start without the rest."""
    if name not in __all__:
        raise AttributeError(f"module 'afterwit' has no attribute {name!r}")
    return getattr(import_module(f"afterwit.{_HOMES.get(name, 'core.errors')}"), name)
