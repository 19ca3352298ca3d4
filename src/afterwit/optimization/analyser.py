"""The analyser: why does this prompt fail?"""

from pydantic import BaseModel, Field

from afterwit.models import Client, Request
from afterwit.optimization.evidence import Observation, message
from afterwit.optimization.wording import instructions

MOST_FAILURES = 12
_FEW = {"maxItems": 3}


class Analysis(BaseModel):
    strengths: list[str] = Field(default=[], json_schema_extra=dict(_FEW))
    weaknesses: list[str] = Field(default=[], json_schema_extra=dict(_FEW))
    hypotheses: list[str] = Field(default=[], json_schema_extra=dict(_FEW))
    priority_area: str = ""


async def analyse(client: Client, seen: Observation) -> Analysis:
    failures = [sample.shown() for sample in seen.failures[:MOST_FAILURES]]
    shown = message(prompt=seen.prompt, objective=seen.objective, metrics=seen.metrics, failures=failures)
    return await client.structured(Request(instructions("analyser"), shown, role="analyser", max_tokens=400), Analysis)
