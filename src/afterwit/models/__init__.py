"""Language models behind one protocol, with limits, retries and accounting. SDKs load on use."""

from afterwit.models.budget import ASSUMED_PRICE, Limits, Meter, Usage, charge
from afterwit.models.client import Client
from afterwit.models.errors import (
    BillingError,
    BudgetError,
    ConfigurationError,
    ModelError,
    TooLargeError,
    TransientError,
    UnusableReplyError,
)
from afterwit.models.memo import Memo
from afterwit.models.protocol import Message, Model, Reply, Request, Tokens, ToolCall, ToolDefinition
from afterwit.models.scripted import ScriptedModel
from afterwit.models.specs import open_model

__all__ = [
    "ASSUMED_PRICE",
    "BillingError",
    "BudgetError",
    "Client",
    "ConfigurationError",
    "Limits",
    "Memo",
    "Message",
    "Meter",
    "Model",
    "ModelError",
    "Reply",
    "Request",
    "ScriptedModel",
    "Tokens",
    "TooLargeError",
    "ToolCall",
    "ToolDefinition",
    "TransientError",
    "UnusableReplyError",
    "Usage",
    "charge",
    "open_model",
]
