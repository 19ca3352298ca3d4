import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware, ModelRetryMiddleware
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, SystemMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from afterwit.integrations import track
from afterwit.integrations.langchain import MemoryMiddleware

pytestmark = pytest.mark.anyio

ASKED = {"messages": ["refunds above $80"]}
THREAD = {"configurable": {"thread_id": "1"}}


class Scripted(BaseChatModel):
    script: list
    seen: list
    model_name: str = "m1"
    _llm_type: str = "scripted"

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, *args, **kwargs):
        self.seen.append(messages)
        if isinstance(step := self.script.pop(0), Exception):
            raise step
        calls = [{"name": "order", "args": {"number": step}, "id": "c1"}] if isinstance(step, int) else []
        message = AIMessage("" if calls else step, tool_calls=calls, response_metadata={"model_name": "m1-2026"})
        return ChatResult(generations=[ChatGeneration(message=message)])


def order(number: int) -> str:
    """Look an order up."""
    if number == 0:
        raise TimeoutError("The order service is down.")
    return "paid"


@pytest.fixture(params=["invoke", "ainvoke"])
def run(request):
    async def run(agent, *arguments):
        return agent.invoke(*arguments) if request.param == "invoke" else await agent.ainvoke(*arguments)

    return run


async def test_each_run_of_a_thread_is_an_episode_and_lessons_stay_out_of_its_history(project, stored, run):
    model = Scripted(script=[7, "Escalated.", "Sunny."], seen=[])
    middleware = [MemoryMiddleware(project)]
    agent = create_agent(model, [order], system_prompt="Be kind.", middleware=middleware, checkpointer=InMemorySaver())
    with track() as episode:
        results = [await run(agent, ASKED, THREAD), await run(agent, {"messages": ["weather"]}, THREAD)]
    assert ([result["afterwit_episode"] for result in results], episode.errors) == (episode.ids, [])
    one, two = map(stored, episode.ids)
    assert (one.output, one.model, one.tools) == ("Escalated.", "m1-2026", [("order", {"number": 7}, "paid")])
    assert (two.input, two.tools) == ("weather", [])
    assert model.seen[1][0].content.startswith("Be kind.\n\n<afterwit-lessons>")
    assert "afterwit-lessons" not in str(model.seen[2]) + str(results[1])


@pytest.mark.parametrize("script", [[RuntimeError("overloaded")], [0]], ids=["model", "tool"])
async def test_an_outage_is_recorded_as_one(project, stored, run, script):
    agent = create_agent(Scripted(script=list(script), seen=[]), [order], middleware=[MemoryMiddleware(project)])
    with track() as episode, pytest.raises((RuntimeError, TimeoutError)):
        await run(agent, ASKED)
    assert stored(episode.id).outage
    assert stored(episode.id).model.startswith("m1")


async def test_an_outage_that_a_retry_overcame_is_forgotten(project, stored, run):
    model = Scripted(script=[ConnectionError(), "Escalated."], seen=[])
    middleware = [ModelRetryMiddleware(initial_delay=0, jitter=False), MemoryMiddleware(project)]
    parts = [{"type": "text", "text": "Be kind.", "cache_control": {"type": "ephemeral"}}]
    result = await run(
        create_agent(model, middleware=middleware), {"messages": [SystemMessage(parts), "refunds above $80"]}
    )
    assert stored(result["afterwit_episode"]).outage is None
    stable, lessons = model.seen[1][0].content
    assert ([stable], "need approval" in lessons["text"]) == (parts, True)


async def test_a_run_that_waits_for_approval_ends_in_the_same_episode(project, stored, run):
    model, saver = Scripted(script=[7, "Escalated."], seen=[]), InMemorySaver()

    def agent():
        middleware = [MemoryMiddleware(project), HumanInTheLoopMiddleware({"order": True})]
        return create_agent(model, [order], middleware=middleware, checkpointer=saver)

    waiting = await run(agent(), ASKED, THREAD)
    with track() as episode:
        await run(agent(), Command(resume={"decisions": [{"type": "approve"}]}), THREAD)
    assert episode.ids == [waiting["afterwit_episode"]]
    assert stored(episode.id).output == "Escalated."
    assert "need approval" in model.seen[1][0].content
