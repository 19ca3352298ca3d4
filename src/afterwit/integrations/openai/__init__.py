"""An OpenAI client with a memory."""

from afterwit.core.errors import MissingExtraError

try:
    from afterwit.integrations.openai.client import with_memory
except ModuleNotFoundError as error:
    raise MissingExtraError("The OpenAI client's memory", "openai") from error

__all__ = ["with_memory"]
