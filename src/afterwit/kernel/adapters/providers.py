"""OpenAI's and Anthropic's formats. Calls may be dicts or the SDKs' objects, and neither SDK is imported."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, Unpack

from afterwit.kernel.adapters.toolset import Toolset
from afterwit.kernel.call import CallOptions
from afterwit.kernel.envelope import Envelope

Json = dict[str, Any]


class _ProviderTools(Toolset, ABC):
    @abstractmethod
    def definitions(self) -> list[Json]:
        """The `tools` argument of a request."""

    @abstractmethod
    def result(self, call: Any, envelope: Envelope) -> Json:
        """What to send back for the model's call."""

    @abstractmethod
    def _name_and_arguments(self, call: Any) -> tuple[Any, Any]: ...

    def run(self, call: Any, **options: Unpack[CallOptions]) -> Json:
        return self.result(call, self.dispatch(*self._name_and_arguments(call), **options))

    async def arun(self, call: Any, **options: Unpack[CallOptions]) -> Json:
        return self.result(call, await self.adispatch(*self._name_and_arguments(call), **options))


class OpenAITools(_ProviderTools):
    """Chat Completions: `run` takes one of a message's `tool_calls`, and gives a `tool` message."""

    def definitions(self) -> list[Json]:
        return [{"type": "function", "function": schema} for schema in self.schemas()]

    def result(self, call: Any, envelope: Envelope) -> Json:
        return {"role": "tool", "tool_call_id": _field(call, "id"), "content": self.render(envelope)}

    def _name_and_arguments(self, call: Any) -> tuple[Any, Any]:
        function = _field(call, "function")
        return _field(function, "name"), _field(function, "arguments")


class OpenAIResponsesTools(_ProviderTools):
    """Responses: `run` takes a `function_call` item, and gives a `function_call_output` item."""

    def definitions(self) -> list[Json]:
        # Strict mode forbids optional arguments. The kernel validates instead.
        return [{"type": "function", **schema, "strict": False} for schema in self.schemas()]

    def result(self, call: Any, envelope: Envelope) -> Json:
        return {
            "type": "function_call_output",
            "call_id": _field(call, "call_id"),
            "output": self.render(envelope),
        }

    def _name_and_arguments(self, call: Any) -> tuple[Any, Any]:
        return _field(call, "name"), _field(call, "arguments")


class AnthropicTools(_ProviderTools):
    """Messages: `run` takes a `tool_use` block, and gives a `tool_result` block."""

    def definitions(self) -> list[Json]:
        return [
            {"name": each["name"], "description": each["description"], "input_schema": each["parameters"]}
            for each in self.schemas()
        ]

    def result(self, call: Any, envelope: Envelope) -> Json:
        return {
            "type": "tool_result",
            "tool_use_id": _field(call, "id"),
            "content": self.render(envelope),
            "is_error": envelope.status not in ("ok", "degraded"),
        }

    def _name_and_arguments(self, call: Any) -> tuple[Any, Any]:
        return _field(call, "name"), _field(call, "input")


def _field(record: Any, name: str) -> Any:
    return record.get(name) if isinstance(record, Mapping) else getattr(record, name, None)
