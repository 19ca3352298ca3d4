"""What every model-facing adapter shares: names that providers accept, and results as text."""

import copy
import hashlib
import json
import re
from collections.abc import Iterable
from typing import Any, Unpack

from afterwit.kernel.call import CallOptions
from afterwit.kernel.envelope import Envelope
from afterwit.kernel.errors import DefinitionError
from afterwit.kernel.jsonable import jsonable
from afterwit.kernel.kernel import ACTKernel, Params

MAX_NAME_LENGTH = 64
MAX_RESULT_CHARS = 20_000

_PLAIN_NAME = re.compile(r"[A-Za-z0-9-]+([._][A-Za-z0-9-]+)*")
_FOR_ONE_CALL = ("approved", "idempotency_key", "request_id", "offered")


def wire_name(name: str) -> str:
    """`weather.get_current` as `weather__get_current`, since providers allow only `[A-Za-z0-9_-]{1,64}`.

    Where that would be ambiguous, illegal or too long, a digest keeps the name apart. It depends on no
    other tool, so a stored conversation stays valid when tools are added.
    """
    plain = name.replace(".", "__")
    if _PLAIN_NAME.fullmatch(name) and len(plain) <= MAX_NAME_LENGTH:
        return plain
    digest = "___" + hashlib.sha256(name.encode()).hexdigest()[:10]
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)[: MAX_NAME_LENGTH - len(digest)] + digest


def render(envelope: Envelope, max_chars: int = MAX_RESULT_CHARS) -> str:
    """What a model should read: the payload, or what went wrong and whether anything happened."""
    result = envelope.payload
    if envelope.status == "degraded":
        result = {"degraded": envelope["error"]["message"], "result": result}
    elif envelope.error is not None:
        error = {field: value for field, value in envelope["error"].items() if value is not None}
        result = {"outcome": envelope.outcome, "error": error}
    data = jsonable(result)
    text = data if isinstance(data, str) and data else json.dumps(data, ensure_ascii=False)
    if len(text) <= max_chars:
        return text
    return f"{text[:max_chars]}\n[Cut off: {len(text) - max_chars} more characters.]"


class Toolset:
    """The tools offered to one model, on behalf of one caller. It can run these and no others."""

    def __init__(
        self,
        kernel: ACTKernel,
        names: Iterable[str] | None = None,
        *,
        max_chars: int = MAX_RESULT_CHARS,
        **options: Unpack[CallOptions],
    ) -> None:
        registered = kernel.tools
        chosen = list(registered if names is None else dict.fromkeys(names))
        if unknown := [name for name in chosen if name not in registered]:
            raise DefinitionError(f"Not registered: {', '.join(unknown)}.")
        if misplaced := [name for name in _FOR_ONE_CALL if name in options]:
            raise DefinitionError(f"{misplaced[0]} belongs to one call, not to a whole toolset.")
        self.tools = {wire_name(name): registered[name] for name in chosen}
        if len(self.tools) < len(chosen):
            raise DefinitionError("Two tools have the same name on the wire. Rename one of them.")
        self.max_chars = max_chars
        self._kernel = kernel
        self._options = options
        self._offered: CallOptions = {"offered": {wire: tool.name for wire, tool in self.tools.items()}}

    def schemas(self) -> list[dict[str, Any]]:
        """`name`, `description` and `parameters` for each tool."""
        return [
            {"name": wire, "description": tool.description, "parameters": copy.deepcopy(tool.parameters)}
            for wire, tool in self.tools.items()
        ]

    def dispatch(self, name: str, arguments: Params, **options: Unpack[CallOptions]) -> Envelope:
        """Run a call as the model wrote it. An unknown name or broken JSON comes back in the envelope."""
        return self._kernel.dispatch(name, arguments, **(self._options | options | self._offered))

    async def adispatch(self, name: str, arguments: Params, **options: Unpack[CallOptions]) -> Envelope:
        return await self._kernel.adispatch(name, arguments, **(self._options | options | self._offered))

    def render(self, envelope: Envelope) -> str:
        return render(envelope, self.max_chars)
