"""A tool runtime: every call is bounded, runs once, and is accounted for. See docs/kernel.md."""

from afterwit.kernel.call import Call, CallOptions, current_call
from afterwit.kernel.envelope import Envelope
from afterwit.kernel.errors import (
    ACTPermissionError,
    DefinitionError,
    InvalidParamsError,
    ToolError,
    ToolUnavailableError,
)
from afterwit.kernel.failures import CallError, Failure
from afterwit.kernel.kernel import ACTKernel, Health, register_tools_from_module
from afterwit.kernel.middleware import Middleware
from afterwit.kernel.opening import open_kernel
from afterwit.kernel.policy import Quota, ToolOptions
from afterwit.kernel.quotas import Account, MemoryQuotas, QuotaStore
from afterwit.kernel.spans import trace_calls
from afterwit.kernel.tools import Tool, tool
from afterwit.kernel.waiting import Clock

__all__ = [
    "ACTKernel",
    "ACTPermissionError",
    "Account",
    "Call",
    "CallError",
    "CallOptions",
    "Clock",
    "DefinitionError",
    "Envelope",
    "Failure",
    "Health",
    "InvalidParamsError",
    "MemoryQuotas",
    "Middleware",
    "Quota",
    "QuotaStore",
    "Tool",
    "ToolError",
    "ToolOptions",
    "ToolUnavailableError",
    "current_call",
    "open_kernel",
    "register_tools_from_module",
    "tool",
    "trace_calls",
]
