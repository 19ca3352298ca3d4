"""A user's kernel tools, as tools of this server."""

from collections.abc import Collection
from typing import Any

from mcp import types

from afterwit.core.errors import InputError
from afterwit.kernel import ACTKernel, Envelope
from afterwit.kernel.adapters import Toolset
from afterwit.redaction import Redactor, own_keys

MOST_RESULT_CHARACTERS = 200_000


class Lent:
    """`approved` names the dangerous tools that may run. A model's arguments cannot approve anything."""

    def __init__(self, kernel: ACTKernel, *, approved: Collection[str] = (), permissions: Collection[str] = ()) -> None:
        if unknown := set(approved) - kernel.tools.keys():
            raise InputError(f"There is no tool {min(unknown)!r} to approve. `afterwit tools list` gives the names.")
        self._approved = frozenset(approved)
        self._toolset = Toolset(kernel, max_chars=MOST_RESULT_CHARACTERS, caller="mcp", permissions=permissions)

    def listed(self) -> list[types.Tool]:
        """A policy does not say that a tool is harmless, so such hints keep the protocol's wary defaults."""
        return [
            types.Tool(
                name=name,
                title=tool.name,
                description=tool.description,
                input_schema=tool.parameters,
                annotations=types.ToolAnnotations(
                    destructive_hint=tool.policy.dangerous or None, idempotent_hint=tool.policy.idempotent
                ),
            )
            for name, tool in self._toolset.tools.items()
        ]

    async def call(self, name: str, arguments: dict[str, Any]) -> tuple[str, bool]:
        """The text for the model, and whether it tells of a failure. An exception often quotes a secret."""
        approved = self._toolset.tools[name].name in self._approved
        envelope = await self._toolset.adispatch(name, arguments, approved=approved)
        if envelope.error:
            envelope = Envelope({**envelope, "error": Redactor(values=own_keys()).deep(envelope["error"])})
        return self._toolset.render(envelope), envelope.status not in ("ok", "degraded")
