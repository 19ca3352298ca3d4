"""A LangChain agent with a memory. It runs as it is, on a scripted model; or pass one, such as openai:NAME."""

import sys

from langchain.agents import create_agent
from langchain_core.language_models import SimpleChatModel

from afterwit import Project
from afterwit.integrations.langchain import MemoryMiddleware


class Scripted(SimpleChatModel):
    _llm_type: str = "scripted"

    def _call(self, messages, *args, **kwargs):
        return "Escalated." if "need approval" in messages[0].text else "Refunded."


model = sys.argv[1] if sys.argv[1:] else Scripted()

with Project.open("frameworks-example") as project:
    project.add("Refunds above $50 need approval.")

    agent = create_agent(model, system_prompt="You are a support agent.", middleware=[MemoryMiddleware(project)])
    result = agent.invoke({"messages": ["Do you give refunds above $50?"]})
    print(result["messages"][-1].text)

    project.feedback(result["afterwit_episode"], success=True)  # at any time, from any process
    print(result["afterwit_episode"])
