"""A turn says what went wrong in it."""

import pytest

from afterwit.workflows.autopilot import study
from tests.autopilot.test_turns import fail, piloted, teaching


@pytest.mark.parametrize("seconds", [0, 60], ids=["out of time", "tried singly"])
def test_replies_that_cannot_be_used_are_reported(monkeypatch, seconds):
    monkeypatch.setattr(study, "TURN_SECONDS", seconds)
    with piloted(teaching(reflector=lambda request: "No JSON here.")) as project:
        fail(project)
        (event,) = project.autopilot().events
    assert (event.kind, "no valid JSON" in event.text) == ("waiting", True)
