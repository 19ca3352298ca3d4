"""A caller's own prompt store, reached through six tools that run under the kernel."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from afterwit.core.errors import InputError, RunError
from afterwit.kernel import ACTKernel
from afterwit.optimization.evidence import Sample
from afterwit.redaction import Redactor

READS = ("get_prompt", "get_metrics", "get_sample_interactions")
WRITES = ("create_version", "create_experiment", "conclude_experiment")
_OPTIONAL = ("metric_name", "limit", "weight")
_SAMPLE_NAMES = {
    "input": ("input", "question", "query"),
    "output": ("output", "response", "answer"),
    "expected": ("expected",),
    "comment": ("comment", "feedback"),
}


@dataclass(frozen=True, slots=True)
class Served:
    """What the backend says is live."""

    text: str
    prompt_id: str
    version_id: str
    locked: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Totals:
    count: int = 0
    total: float = 0.0

    @property
    def mean(self) -> float:
        return self.total / self.count if self.count else 0.0

    def since(self, earlier: "Totals") -> "Totals":
        return Totals(self.count - earlier.count, self.total - earlier.total)


class Backend:
    """Tools take strings, and return JSON as text or as values."""

    def __init__(self, kernel: ACTKernel, slug: str) -> None:
        self._kernel, self.slug = kernel, slug

    async def served(self) -> Served:
        reply = await self._object("get_prompt", slug=self.slug)
        text = _first(reply, "body", "content", "text")
        if not text:
            raise InputError(f"get_prompt gave no `body` for '{self.slug}'. Is that the prompt's name?")
        prompt_id = _first(reply, "prompt_id", "id") or self.slug
        return Served(text, prompt_id, _first(reply, "version_id", "version"), tuple(reply.get("locked") or ()))

    async def totals(self, prompt_id: str, version_id: str, metric: str) -> Totals:
        reply = await self._object("get_metrics", prompt_id=prompt_id, version_id=version_id, metric_name=metric)
        try:
            count = int(reply.get("count") or 0)
            mean = float(reply["mean"]) if count else 0.0
        except (KeyError, TypeError, ValueError, OverflowError):
            count, mean = 0, math.nan
        if count < 0 or not math.isfinite(mean):
            raise RunError("get_metrics must give a `count` and a finite `mean`.")
        return Totals(count, count * mean)

    async def samples(self, prompt_id: str, limit: int) -> list[Sample]:
        """Without secrets or personal data, since a model reads them."""
        reply = await self._call("get_sample_interactions", prompt_id=prompt_id, limit=str(limit))
        if isinstance(reply, Mapping):
            reply = next((value for value in reply.values() if isinstance(value, list)), [])
        if not isinstance(reply, list):
            raise RunError("get_sample_interactions must give a list.")
        return [_sample(item) for item in Redactor(personal=True).deep(reply[:limit])]

    async def create_version(self, text: str) -> str:
        reply = await self._object("create_version", slug=self.slug, content=text)
        if not (version := _first(reply, "version_id", "id", "version")):
            raise RunError("create_version gave no `version` or `version_id`.")
        return version

    async def create_experiment(self, baseline: Served, version: str, weight: float) -> str:
        arms = {"baseline_version_id": baseline.version_id, "new_version_id": version}
        reply = await self._object("create_experiment", prompt_id=baseline.prompt_id, **arms, weight=f"{weight:g}")
        if not (experiment := _first(reply, "experiment_id", "id")):
            raise RunError("create_experiment gave no `experiment_id`.")
        return experiment

    async def conclude(self, experiment: str) -> None:
        await self._call("conclude_experiment", experiment_id=experiment)

    async def _object(self, tool: str, **params: str) -> Mapping[str, Any]:
        reply = await self._call(tool, **params)
        if not isinstance(reply, Mapping):
            raise RunError(f"{tool} must give a JSON object.")
        return reply

    async def _call(self, tool: str, **params: str) -> Any:
        takes = self._kernel.tools[tool].parameters.get("properties") or params
        envelope = await self._kernel.adispatch(
            tool, {k: v for k, v in params.items() if k in takes or k not in _OPTIONAL}
        )
        if envelope.error:
            raise RunError(f"{tool} failed: {envelope.error.message}")
        try:
            reply = json.loads(envelope.payload) if isinstance(envelope.payload, str) else envelope.payload
        except ValueError:
            reply = envelope.payload
        if isinstance(reply, Mapping) and reply.get("error"):
            raise RunError(f"{tool} failed: {reply['error']}")
        return reply


def _first(reply: Mapping[str, Any], *names: str) -> str:
    return next((str(reply[name]) for name in names if reply.get(name) is not None), "")


def _sample(item: object) -> Sample:
    fields = {field: _first(item, *names) for field, names in _SAMPLE_NAMES.items()} if isinstance(item, dict) else {}
    return (
        Sample(**fields) if any(fields.values()) else Sample(comment=json.dumps(item, ensure_ascii=False, default=str))
    )
