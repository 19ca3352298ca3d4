"""The kernel's tools as CrewAI tools."""

import copy
from collections.abc import Iterable
from typing import Any, Unpack

from afterwit.core.errors import InputError
from afterwit.kernel.adapters.toolset import Toolset
from afterwit.kernel.call import CallOptions
from afterwit.kernel.envelope import Envelope
from afterwit.kernel.kernel import ACTKernel

try:
    from crewai.tools import BaseTool
    from crewai.tools.tool_failure import ToolFailure
    from pydantic import BaseModel, PrivateAttr
except ModuleNotFoundError as error:
    raise InputError(
        "The CrewAI adapter needs an environment of its own. There, in the Afterwit checkout, run: "
        "pip install 'crewai>=1.15.44' && pip install --no-deps ."
    ) from error


class ACTTool(BaseTool):  # type: ignore[misc]
    """A failure is returned as a `ToolFailure`, not raised: CrewAI runs a tool again when it raises."""

    _toolset: Toolset = PrivateAttr()

    def _run(self, /, **arguments: Any) -> Any:
        return self._result(self._toolset.dispatch(self.name, self._given(arguments)))

    async def _arun(self, /, **arguments: Any) -> Any:
        return self._result(await self._toolset.adispatch(self.name, self._given(arguments)))

    def _given(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """CrewAI tells the model that every argument is required, so null stands for one left out."""
        required = self._toolset.tools[self.name].parameters.get("required", ())
        return {name: value for name, value in arguments.items() if value is not None or name in required}

    def _result(self, envelope: Envelope) -> Any:
        text = self._toolset.render(envelope)
        if envelope.error is None or envelope.status == "degraded":
            return text
        retryable = envelope.outage and envelope.outcome == "not_run"
        return ToolFailure(message=text, code=envelope.error.code, retryable=retryable)


def build_crewai_tools(
    kernel: ACTKernel, names: Iterable[str] | None = None, **options: Unpack[CallOptions]
) -> list[ACTTool]:
    """For `Agent(tools=...)`. `options` apply to every call: who the caller is, and its permissions."""
    toolset = Toolset(kernel, names, **options)
    tools = []
    for name, tool in toolset.tools.items():
        adapted = ACTTool(
            name=name,
            description=tool.description or tool.name,
            args_schema=_describing(tool.parameters),
            cache_function=never_cache,
        )
        adapted._toolset = toolset
        tools.append(adapted)
    return tools


def never_cache(_arguments: Any = None, _result: Any = None) -> bool:
    """A hit in CrewAI's own cache would skip the kernel's permissions, approval and accounting."""
    return False


def _describing(schema: dict[str, Any]) -> type[BaseModel]:
    """Shows the tool's schema and lets everything through, so that the kernel alone validates."""

    class Arguments(BaseModel, extra="allow"):
        @classmethod
        def model_json_schema(cls, *args: Any, **kwargs: Any) -> dict[str, Any]:
            return copy.deepcopy(schema)

    return Arguments
