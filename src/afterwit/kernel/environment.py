"""The `ACT_*` variables. They are read when a kernel is made, and its arguments beat them."""

import logging
import os

from afterwit.kernel.errors import DefinitionError
from afterwit.kernel.policy import Rule


def setting(given: float | None, name: str, default: int, rule: Rule) -> float:
    """The constructor argument `name`, else the variable `ACT_<NAME>`, else the default."""
    if given is None:
        name = f"ACT_{name.upper()}"
        text = os.environ.get(name, "").strip()
        try:
            given = int(text) if text else default
        except ValueError:
            raise DefinitionError(f"{name} must be a whole number, not {text!r}.") from None
    rule.check(name, given)
    return given


def start_debug_log() -> bool:
    """If `ACT_DEBUG` asks for it, log at debug level: to stderr, unless the program has its own handlers."""
    if os.environ.get("ACT_DEBUG", "").strip().lower() in ("", "0", "false", "no", "off"):
        return False
    log = logging.getLogger("afterwit.kernel")
    log.setLevel(logging.DEBUG)
    if not log.hasHandlers():
        log.addHandler(logging.StreamHandler())
    return True
