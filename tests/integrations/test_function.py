import asyncio
import inspect
from concurrent.futures import ThreadPoolExecutor

import pytest

from afterwit import InputError, RunError
from afterwit.core.episodes import user_key
from afterwit.integrations import Recorder, current_turn, remember, track
from afterwit.kernel import ACTKernel


def test_a_call_gets_lessons_and_becomes_an_episode_that_feedback_can_find(project, stored):
    class Desk:
        @remember(project, input="question", model="m1")
        def answer(self, tone, lessons, question, *rest, **more):
            current_turn().step("lookup", {"order": 7}, "x" * 100_000)
            return {"saw": "need approval" in lessons, "rest": rest, **more}

    with track(user="ada") as episode:
        assert Desk().answer("kind", "refunds above $80", 1, b=2) == {"saw": True, "rest": (1,), "b": 2}
    found = stored(episode.id)
    assert (found.input, found.model, found.user) == ("refunds above $80", "m1", user_key("ada"))
    assert found.output == '{"saw": true, "rest": [1], "b": 2}'
    assert len(found.tools[0][2]) < 10_000
    assert "lessons" not in inspect.signature(Desk.answer).parameters
    assert project.lessons()[0].credit.reward == 0
    project.feedback(episode.id, success=True)
    assert project.lessons()[0].credit.reward == 0.1


def test_threads_and_tasks_keep_their_own_episodes(project, stored):
    @remember(project)
    def blocking(question, lessons):
        current_turn().step("echo", question)
        return question

    @remember(project)
    async def awaitable(question, lessons):
        await asyncio.sleep(0)
        current_turn().step("echo", question)
        return question

    def in_thread(question):
        with track() as episode:
            return blocking(question), episode.id

    async def in_task(question):
        with track() as episode:
            return await awaitable(question), episode.id

    async def tasks():
        return await asyncio.gather(*(in_task(f"task {number}") for number in range(8)))

    with ThreadPoolExecutor(4) as pool:
        results = [*pool.map(in_thread, [f"thread {number}" for number in range(8)]), *asyncio.run(tasks())]
    for question, key in results:
        assert (stored(key).input, stored(key).tools) == (question, [("echo", question, None)])


class OverloadedError(Exception):
    status_code = 529


@pytest.mark.parametrize(
    ("error", "blamed"), [(ConnectionError("down"), False), (OverloadedError(), False), (KeyError("answer"), True)]
)
def test_an_error_reaches_the_caller_and_an_outage_is_not_a_wrong_answer(project, error, blamed):
    @remember(project)
    def answer(question, lessons):
        raise RuntimeError("wrapped") from error

    with track() as episode, pytest.raises(RuntimeError, match="wrapped"):
        answer("refunds above $80")
    assert project.lessons()[0].credit.reward == 0
    project.feedback(episode.id, success=False)
    assert project.lessons()[0].credit.reward == (-0.1 if blamed else 0)


def test_a_cancelled_call_is_recorded_as_cut_short(project, stored):
    @remember(project)
    async def answer(question, lessons):
        asyncio.current_task().cancel()
        await asyncio.sleep(60)

    with track() as episode, pytest.raises(asyncio.CancelledError):
        asyncio.run(answer("refunds"))
    assert stored(episode.id).outage


def test_a_kernels_calls_are_the_steps(project, stored):
    def down():
        raise ConnectionError

    with ACTKernel(default_retries=0) as kernel, track() as episode:
        kernel.register(down, "orders.get")
        remember(project, kernel=kernel)(lambda question, lessons: kernel.dispatch("orders.get").status)("refunds")
    assert "tool.unavailable" in stored(episode.id).outage


def test_a_project_that_cannot_open_spares_the_agent_and_is_reported(home, caplog):
    home.write_text("a file, where the folder should be")
    with track() as episode:
        assert remember("test")(lambda question, lessons: (question, lessons))("refunds") == ("refunds", "")
    assert (episode.id, len(episode.errors)) == (None, 1)
    assert "could not recall" in caplog.text


def test_a_failure_to_record_goes_to_the_callback(project):
    class Full:
        recall = project.recall

        def record(self, *args, **kwargs):
            raise RunError("The disk is full.")

    heard = []
    assert remember(Full(), on_error=heard.append)(lambda question, lessons: "yes")("refunds") == "yes"
    assert list(map(str, heard)) == ["The disk is full."]


def test_odd_inputs_are_no_failure(project):
    answer = remember(project)(lambda question, lessons: object())
    with track() as episode:
        for question in ("", None, "refunds " * 100_000, {"text": "\ud800"}):
            answer(question)
    assert (len(episode.ids), episode.errors) == (2, [])


def test_a_generator_can_hold_a_turn(project, stored):
    def stream(question):
        with Recorder(project).turn(question) as turn:
            turn.output = ""
            for word in ("Esca", "lated"):
                turn.output += word
                yield word

    with track() as episode:
        assert "".join(stream("refunds")) == stored(episode.id).output


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: remember()(lambda question: ""), "lessons"),
        (lambda: remember(input="text")(lambda question, lessons: ""), "text"),
        (lambda: remember()(lambda question, lessons: (yield)), "generator"),
        (lambda: remember(lambda question, lessons: ""), "decorator"),
        (lambda: remember(top_k=3), "limit"),
    ],
)
def test_a_mistake_in_the_set_up_is_an_error_at_once(mistake, cause):
    with pytest.raises(InputError, match=cause):
        mistake()
