"""Recall before an agent's call, and an episode after it. See docs/frameworks.md.

`openai`, `pydantic_ai` and `langchain` are modules here, imported on use.
"""

from afterwit.integrations.function import remember
from afterwit.integrations.recorder import Recorder, Turn, current_turn
from afterwit.integrations.tracking import Tracked, track

__all__ = ["Recorder", "Tracked", "Turn", "current_turn", "remember", "track"]
