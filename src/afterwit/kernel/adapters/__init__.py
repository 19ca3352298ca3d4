"""The kernel's tools in other systems' formats. `crewai` and `mcp` are modules here, imported on use."""

from afterwit.kernel.adapters.providers import AnthropicTools, OpenAIResponsesTools, OpenAITools
from afterwit.kernel.adapters.toolset import Toolset, render, wire_name

__all__ = ["AnthropicTools", "OpenAIResponsesTools", "OpenAITools", "Toolset", "render", "wire_name"]
