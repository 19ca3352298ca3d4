"""What went wrong in a hook, or in the background, kept for `doctor`: the host must never see it."""

import os
import time

from afterwit.core.errors import AfterwitError, first_line
from afterwit.hosts import logs

MOST_BYTES = 64_000


def path(home: str) -> str:
    return os.path.join(home, "hooks", "troubles.jsonl")


def note(home: str, where: str, trouble: BaseException | str) -> None:
    from afterwit.redaction import Redactor

    if isinstance(trouble, BaseException):
        trouble = ("" if isinstance(trouble, AfterwitError) else f"{type(trouble).__name__}: ") + first_line(trouble)
    if os.path.exists(path(home)) and os.path.getsize(path(home)) > MOST_BYTES:
        os.truncate(path(home), 0)
    logs.append(path(home), {"at": time.time(), "where": where, "cause": Redactor()(trouble)})
