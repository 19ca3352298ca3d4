"""A pydantic-ai agent with a memory. It runs as it is, on a scripted model; or pass one, such as openai:NAME."""

import sys

from pydantic_ai import Agent, ModelResponse, TextPart
from pydantic_ai.models.function import FunctionModel

from afterwit import Project
from afterwit.integrations import track
from afterwit.integrations.pydantic_ai import Memory


def scripted(messages, info):
    return ModelResponse([TextPart("Escalated." if "need approval" in info.instructions else "Refunded.")])


model = sys.argv[1] if sys.argv[1:] else FunctionModel(scripted)

with Project.open("frameworks-example") as project:
    project.add("Refunds above $50 need approval.")

    agent = Agent(model, instructions="You are a support agent.", capabilities=[Memory(project)])
    with track(user="ada") as episode:
        print(agent.run_sync("Do you give refunds above $50?").output)

    project.feedback(episode.id, success=True)  # at any time, from any process
    print(episode.id)
