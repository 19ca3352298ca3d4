import asyncio

import pytest
from pydantic_ai import Agent, ModelHTTPError, ModelResponse, ModelRetry, TextPart, ToolCallPart, ToolReturnPart
from pydantic_ai.models.function import FunctionModel

from afterwit.integrations import track
from afterwit.integrations.pydantic_ai import Memory

pytestmark = pytest.mark.anyio


def order(number: int) -> str:
    if number == 0:
        raise ModelRetry("There is no order 0.")
    return "paid"


def agent_of(project, *script, seen=None):
    replies = iter(script)

    async def reply(messages, info):
        if seen is not None:
            seen.append(info.instructions)
        if isinstance(part := next(replies), Exception):
            raise part
        return ModelResponse([part])

    model = FunctionModel(reply, model_name="m1")
    return Agent(model, instructions="Be kind.", tools=[order], capabilities=[Memory(project)])


async def test_each_run_of_a_conversation_is_an_episode_with_its_own_steps(project, stored):
    seen, calls = [], [ToolCallPart("order", {"number": number}) for number in (0, 7)]
    agent = agent_of(project, *calls, TextPart("Escalated."), TextPart("Sunny."), seen=seen)
    with track() as episode:
        first = await agent.run(["refunds above $80"])
        await agent.run("weather", message_history=first.all_messages())
    one, two = map(stored, episode.ids)
    assert seen[0].startswith("Be kind.\n\n<afterwit-lessons>")
    assert seen == [seen[0]] * 3 + ["Be kind."]
    assert (one.input, one.output, one.model) == ("refunds above $80", "Escalated.", "m1")
    assert one.tools[1] == ("order", {"number": 7}, "paid")
    assert ["error" in step for step in one.steps] == [True, False]
    told = project.why(episode.id)
    assert (told.model, [call.failed for call in told.tool_calls]) == ("m1", [True, False])
    assert (two.output, two.tools, episode.errors) == ("Sunny.", [], [])


async def test_an_outage_keeps_the_steps_so_far(project, stored):
    agent = agent_of(project, ToolCallPart("order", {"number": 7}), ModelHTTPError(503, "m1"))
    with track() as episode, pytest.raises(ModelHTTPError):
        await agent.run("refunds above $80")
    found = stored(episode.id)
    assert (bool(found.outage), found.model, len(found.tools)) == (True, "m1", 1)


async def test_a_streamed_run(project, stored):
    async def words(messages, info):
        yield "Esca" if "need approval" in info.instructions else "Refu"
        yield "lated."

    agent = Agent(FunctionModel(stream_function=words), capabilities=[Memory(project)])
    with track() as episode:
        async with agent.run_stream("refunds above $80") as run:
            assert await run.get_output() == "Escalated."
    assert stored(episode.id).output == "Escalated."


async def test_overlapping_runs_get_their_own_lessons(project):
    project.add("Parcels ship on Mondays.")
    together = asyncio.Barrier(2)

    async def reply(messages, info):
        if isinstance(messages[-1].parts[0], ToolReturnPart):
            return ModelResponse([TextPart(info.instructions)])
        await together.wait()
        return ModelResponse([ToolCallPart("order", {"number": 7})])

    agent = Agent(FunctionModel(reply), tools=[order], capabilities=[Memory(project, limit=1)])
    refund, parcel = await asyncio.gather(agent.run("refunds above $80"), agent.run("parcels ship when"))
    assert ("approval" in refund.output, "Mondays" in parcel.output) == (True, True)
