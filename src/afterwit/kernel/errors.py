"""What a tool or a middleware raises to choose its error code, and what a bad definition raises."""

from afterwit.core.errors import AfterwitError, InputError


class DefinitionError(InputError):
    """A tool, route or kernel was declared wrongly. Raised where it is declared, never during a call."""


class InvalidParamsError(InputError):
    """The caller sent something wrong: `validation.invalid_params`."""


class ACTPermissionError(AfterwitError, PermissionError):
    """The caller may not do this: `permission.denied`."""


class ToolError(AfterwitError):
    """The tool is healthy, and its answer is no: `tool.error`, without counting towards the breaker."""


class ToolUnavailableError(ToolError):
    """Something that the tool depends on is down: `tool.unavailable`.

    `started=False` promises that nothing has happened yet, so that even a tool that is not idempotent
    may be retried. `retry_after` is the least number of seconds to wait first.
    """

    def __init__(self, message: str = "", *, started: bool = True, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.started = started
        self.retry_after = retry_after
