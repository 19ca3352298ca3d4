from types import SimpleNamespace

import pytest

from afterwit.core.calls import outage_in
from afterwit.store import episodes

RULE = "Refunds above $50 need approval."


@pytest.fixture(autouse=True)
def no_telemetry(monkeypatch):
    for name in ("LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING_V2"):
        monkeypatch.setenv(name, "false")
    for name in ("PYDANTIC_AI_NO_VERSION_CHECK", "PYDANTIC_AI_NO_BANNER", "DO_NOT_TRACK"):
        monkeypatch.setenv(name, "1")


@pytest.fixture
def project(project):
    project.add(RULE)
    return project


@pytest.fixture
def stored(project):
    """An episode as the store has it."""

    def read(key):
        with project._workspace.write_with_spool() as tx:
            [episode], output = episodes.get(tx, [key]), episodes.latest_outputs(tx, [key])[key]
        return SimpleNamespace(
            input=episode.input,
            user=episode.user,
            output=output.text,
            model=output.details.get("model"),
            steps=output.steps,
            tools=[(step["tool"], step["args"], step["result"]) for step in output.steps if "tool" in step],
            outage=outage_in(output.steps),
        )

    return read
