import asyncio
import copy
import inspect
import json

import openai
import pydantic
import pytest

from afterwit.integrations import track
from afterwit.integrations.openai import with_memory
from tests.loopback import Loopback, Response, completion

pytestmark = pytest.mark.anyio

QUESTION = {"role": "user", "content": "refunds above $80"}
MESSAGES = [{"role": "system", "content": "Be kind."}, QUESTION]
CALL = {"id": "c1", "type": "function", "function": {"name": "order", "arguments": '{"id": 7}'}}
ITEM = {"type": "function_call", "call_id": "c1", "name": "order", "arguments": '{"id": 7}'}
DOWN = Response({"error": {"message": "overloaded"}}, 503)


@pytest.fixture(params=[openai.OpenAI, openai.AsyncOpenAI])
async def connect(request, project):
    clients = []

    def connect(server):
        clients.append(request.param(base_url=server.url, api_key="none", max_retries=0))
        return with_memory(clients[-1], project)

    yield connect
    for client in clients:
        await done(client.close())


async def done(value):
    return await value if inspect.isawaitable(value) else value


async def drained(stream):
    return [chunk async for chunk in stream] if hasattr(stream, "__aiter__") else list(stream)


def events(*values):
    body = "".join(f"data: {json.dumps(value)}\n\n" for value in values) + "data: [DONE]\n\n"
    return Response(body.encode(), headers={"Content-Type": "text/event-stream"})


def chunk(finish=None, **delta):
    choice = {"index": 0, "delta": delta, "finish_reason": finish}
    return {"id": "1", "object": "chat.completion.chunk", "created": 1, "model": "loopback", "choices": [choice]}


def response(*output, **more):
    items = [
        {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": item}]}
        if isinstance(item, str)
        else item
        for item in output
    ]
    return {"id": "r1", "object": "response", "model": "loopback", "output": items, **more}


async def test_a_tool_loop_is_one_episode_with_the_same_lessons_after_the_system_text(connect, stored):
    with Loopback(completion(None, tool_calls=[CALL]), DOWN, completion("Escalated.")) as server, track() as episode:
        create, messages = connect(server).with_options(timeout=9).chat.completions.create, copy.deepcopy(MESSAGES)
        reply = await done(create(model="m", messages=iter(messages)))
        messages += [reply.choices[0].message, {"role": "tool", "tool_call_id": "c1", "content": "paid"}]
        with pytest.raises(openai.InternalServerError):
            await done(create(model="m", messages=messages))
        assert stored(episode.id).outage
        await done(create(model="m", messages=messages))
    [system] = {request.body["messages"][0]["content"] for request in server.requests}
    assert system.startswith("Be kind.\n\n<afterwit-lessons>")
    assert messages[:2] == MESSAGES
    found = stored(*episode.ids)
    assert (found.output, found.model, found.outage) == ("Escalated.", "loopback", None)
    assert (found.tools, episode.errors) == ([("order", {"id": 7}, "paid")], [])


async def test_a_streamed_tool_loop(connect, stored):
    start = {"index": 0, "id": "c1", "type": "function", "function": {"name": "order", "arguments": '{"id"'}}
    first = events(
        chunk(tool_calls=[start]), chunk("tool_calls", tool_calls=[{"index": 0, "function": {"arguments": ": 7}"}}])
    )
    second = events(
        chunk(role="assistant", content="Esca"), chunk(content="lated."), chunk("stop"), chunk() | {"choices": []}
    )
    with Loopback(first, second) as server, track() as episode:
        completions = connect(server).chat.completions
        stream = await done(completions.create(model="m", messages=[QUESTION], stream=True))
        assert isinstance(stream, openai.Stream | openai.AsyncStream)
        assert (len(await drained(stream)), stored(episode.id).output) == (2, 'order({"id": 7})')
        later = [{"role": "assistant", "tool_calls": [CALL]}, {"role": "tool", "tool_call_id": "c1", "content": "paid"}]
        helper = completions.stream(model="m", messages=[QUESTION, *later])
        if hasattr(helper, "__aenter__"):
            async with helper as stream:
                await drained(stream)
        else:
            with helper as stream:
                await drained(stream)
    assert server.requests[0].body["messages"][0]["role"] == "system"
    assert (stored(*episode.ids).output, len(stored(episode.id).tools), episode.errors) == ("Escalated.", 1, [])


async def test_a_stream_that_breaks_or_is_closed_is_no_answer(connect, stored):
    with Loopback(events(chunk(content="Esca"), {"error": {"message": "overloaded"}})) as server, track() as episode:
        create = connect(server).chat.completions.create
        with pytest.raises(openai.APIError):
            await drained(await done(create(model="m", messages=MESSAGES, stream=True)))
        await done((await done(create(model="m", messages=MESSAGES, stream=True))).close())
    assert [(stored(key).output, bool(stored(key).outage)) for key in episode.ids] == [("Esca", True), ("", True)]


async def test_a_stream_block_that_is_left_early_keeps_its_text(connect, stored):
    with (
        Loopback(events(chunk(role="assistant", content="Esca"), chunk(content="lated."))) as server,
        track() as episode,
    ):
        block = connect(server).chat.completions.stream(model="m", messages=MESSAGES)
        if hasattr(block, "__aenter__"):
            async with block as stream:
                await anext(stream)
        else:
            with block as stream:
                next(stream)
    assert (stored(episode.id).output, bool(stored(episode.id).outage)) == ("Esca", True)


async def test_responses_go_on_from_a_previous_one(connect, stored):
    last = events(
        {"type": "response.output_text.delta", "delta": "Escalated."},
        {"type": "response.completed", "response": response("Escalated.")},
    )
    with Loopback(response(ITEM), last) as server, track() as episode:
        create = connect(server).responses.create
        first = await done(create(model="m", instructions="Be kind.", input="refunds above $80"))
        result = {"type": "function_call_output", "call_id": "c1", "output": "paid"}
        request = {"instructions": "Be kind.", "previous_response_id": first.id, "input": [result], "stream": True}
        await drained(await done(create(model="m", **request)))
    [instructions] = {request.body["instructions"] for request in server.requests}
    assert instructions.startswith("Be kind.\n\n<afterwit-lessons>")
    found = stored(*episode.ids)
    assert (found.output, found.tools, episode.errors) == ("Escalated.", [("order", {"id": 7}, "paid")], [])


async def test_a_failed_response_is_an_outage_and_parts_stay_parts(connect, stored):
    parts = [{"type": "input_text", "text": "Be kind."}]
    with Loopback(response(error={"code": "server_error", "message": "lost"})) as server, track() as episode:
        await done(
            connect(server).responses.create(model="m", input=[{"role": "developer", "content": parts}, QUESTION])
        )
    stable, lessons = server.requests[0].body["input"][0]["content"]
    assert ([stable], lessons["type"]) == (parts, "input_text")
    assert "lost" in stored(episode.id).outage


async def test_parse_is_recorded_and_a_raw_response_passes_through(connect, stored):
    class Verdict(pydantic.BaseModel):
        refund: bool

    with Loopback(completion('{"refund": false}')) as server, track() as episode:
        completions = connect(server).chat.completions
        reply = await done(completions.parse(model="m", messages=MESSAGES, response_format=Verdict))
        await done(completions.with_raw_response.create(model="m", messages=MESSAGES))
    assert reply.choices[0].message.parsed == Verdict(refund=False)
    assert (stored(*episode.ids).output, server.requests[1].body["messages"]) == ('{"refund": false}', MESSAGES)


async def test_overlapping_tasks_stay_apart_when_the_server_reuses_call_ids(project, stored):
    def answer(received):
        last = received.body["messages"][-1]
        return completion(last["content"]) if last["role"] == "tool" else completion(None, tool_calls=[CALL])

    async def task(client, question):
        with track() as episode:
            messages = [{"role": "user", "content": question}]
            reply = await client.chat.completions.create(model="m", messages=messages)
            messages += [reply.choices[0].message, {"role": "tool", "tool_call_id": "c1", "content": question}]
            await client.chat.completions.create(model="m", messages=messages)
        return stored(*episode.ids)

    with Loopback(answer) as server:
        async with with_memory(openai.AsyncOpenAI(base_url=server.url, api_key="none"), project) as client:
            found = await asyncio.gather(*(task(client, f"order {number}") for number in range(8)))
    assert [(item.input, item.output) for item in found] == [(f"order {number}",) * 2 for number in range(8)]


def test_the_original_client_and_a_broken_project_change_no_request(project, home, monkeypatch, caplog):
    monkeypatch.setenv("AFTERWIT_TOP_K", "many")
    with Loopback(completion("Yes.")) as server, openai.OpenAI(base_url=server.url, api_key="none") as client:
        for each in (with_memory(client, project), client):
            assert each.chat.completions.create(model="m", messages=MESSAGES).choices[0].message.content == "Yes."
    assert [request.body["messages"] for request in server.requests] == [MESSAGES, MESSAGES]
    assert caplog.text.count("AFTERWIT_TOP_K") == 1
