"""A caller's mistake and a failed run are different exceptions."""


class AfterwitError(Exception):
    """Base of every error that Afterwit raises on purpose. Its message is one line for the user."""


class InputError(AfterwitError, ValueError):
    """The caller's mistake: a bad file, argument or setting. Trying again unchanged cannot help."""


class NotFoundError(InputError):
    """An id, name or version that the project does not have."""


class MissingExtraError(InputError):
    """A feature needs a package that is not installed."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(
            f"{feature} needs the '{extra}' extra. In the Afterwit checkout, run: pip install '.[{extra}]'"
        )


class RunError(AfterwitError):
    """The request was sound, but the work failed: an outage, a spent budget, a store that cannot be written."""


def first_line(error: BaseException) -> str:
    """Another library's error, cut to fit inside one of our messages."""
    return (str(error).strip().splitlines() or [type(error).__name__])[0][:300]
