"""What one `run` is given: a model, the caller's tools, and the name of a prompt."""

import re
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

from afterwit.core.errors import InputError
from afterwit.kernel import ACTKernel, Tool
from afterwit.models import Client, Limits, Meter, Model, open_model
from afterwit.optimization.backend import READS, Backend
from afterwit.optimization.config import llm_variables
from afterwit.redaction import Redactor

_QUOTED = re.compile(r"""(?<!\w)(['"`])([\w./:-]+)\1""")


@dataclass(frozen=True, slots=True)
class ToolSpec:
    name: str
    description: str
    callable: Callable[..., Any]


@dataclass(frozen=True, slots=True)
class LLMConfig:
    """What is left out comes from the `PM_LLM_*` variables. `model` may also be a model object."""

    provider: str | None = None
    model: str | Model | None = None
    api_key: str | None = field(default=None, repr=False)
    api_base: str | None = None
    temperature: float | None = None
    max_tokens: int | None = None
    limits: Limits = field(default_factory=Limits)

    def open(self) -> Model:
        if not (self.model is None or isinstance(self.model, str)):
            return self.model
        given = llm_variables()
        if self.provider not in (None, given["provider"]) or self.api_base not in (None, given.get("api_base")):
            given = {"provider": given["provider"]}  # a key is never sent to another place than it was set for
        if not (name := self.model or given.get("model")):
            raise InputError("No model is set. Pass llm_config, or set PM_LLM_PROVIDER and PM_LLM_MODEL.")
        return open_model(
            f"{self.provider or given['provider']}:{name}",
            base_url=self.api_base or given.get("api_base"),
            api_key=self.api_key or given.get("api_key"),
            temperature=self.temperature,
            max_tokens=self.max_tokens,
        )


Tools = Sequence[ToolSpec | Callable[..., Any]]


@dataclass
class Session:
    backend: Backend
    objective: str
    context: Mapping[str, Any]
    llm: LLMConfig
    meter: Meter
    tool_calls: list[dict[str, Any]]
    _client: Client | None = None

    @property
    def client(self) -> Client:
        self._client = self._client or Client(self.llm.open(), self.meter)
        return self._client

    async def close(self) -> None:
        if self._client:
            await self._client.model.aclose()


@asynccontextmanager
async def open_session(
    task: str, llm: LLMConfig, tools: Tools, context: Mapping[str, Any], required: Sequence[str], seconds: float
) -> AsyncIterator[Session]:
    """Reads are retried after an outage. Writes never are, since one may have taken effect."""
    specs = [tool if isinstance(tool, ToolSpec) else ToolSpec(Tool.of(tool, None, {}).name, "", tool) for tool in tools]
    if missing := [name for name in required if name not in {spec.name for spec in specs}]:
        raise InputError(f"These tools are missing: {', '.join(missing)}.")
    quoted = _QUOTED.search(task)
    if not (slug := context.get("slug") or (quoted and quoted[2])):
        raise InputError("Name the prompt in quotes, as in \"Optimize 'welcome'\", or pass context={'slug': ...}.")
    extras = [f"{name}: {value}" for name, value in context.items() if name not in ("slug", "candidate")]
    with ACTKernel() as kernel, kernel.recording() as calls:
        for spec in specs:
            kernel.register(spec.callable, spec.name, idempotent=spec.name in READS, timeout_ms=1000 * seconds)
        objective = Redactor()("\n".join([task, *extras]))
        session = Session(Backend(kernel, str(slug)), objective, context, llm, Meter(llm.limits), calls)
        try:
            yield session
        finally:
            await session.close()
