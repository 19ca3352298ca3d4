"""Learning with nobody watching: its model, its budget, and the host's own program as that model."""

import json

import pytest
from filelock import FileLock

from afterwit import InputError
from afterwit.coding.tasks import Step, Task
from afterwit.core import ids
from afterwit.hosts import background
from afterwit.models import ConfigurationError, Message, Request, Tokens, TransientError, open_model
from afterwit.store import jobs
from afterwit.workflows.daily import DailyBudget
from afterwit.workflows.repository.coding import take_in
from tests.hosts.standins import ClaudeCode, troubles
from tests.loopback import Loopback, Response, chat_endpoint

INSIGHT = {"diagnosis": "", "rules": [{"when": "a column is missing", "then": "migrate first"}], "wrong_rules": []}
USAGE = {"input_tokens": 90, "cache_read_input_tokens": 5, "cache_creation_input_tokens": 0, "output_tokens": 9}
REQUEST = Request("Be brief.", (Message("user", "--hello"),))


def result(text, **fields):
    return {"type": "result", "subtype": "success", "is_error": False, "result": text, "usage": USAGE} | fields


def fail_a_task(repo):
    agent = ClaudeCode(repo)
    agent.prompt("Add the column")
    agent.shell("pytest", "OperationalError: no such column", code=1)
    agent.stop()


def counts(project):
    with project._workspace.store.read() as tx:
        return {status: size for (_, status), size in jobs.counts(tx).items()}


def test_the_hosts_own_program_learns_with_its_tools_and_our_hooks_off(shop, repo, cli, program, monkeypatch):
    calls = program("claude", result(json.dumps(INSIGHT)))
    monkeypatch.setenv("CLAUDECODE", "1")
    cli.text("tune", "--background-model", "claude-code:haiku")
    fail_a_task(repo)
    assert [lesson.content for lesson in shop.lessons()] == ["If a column is missing, migrate first."]
    (call,) = calls()
    following = dict(zip(call["arguments"], call["arguments"][1:], strict=False))
    assert (following["--tools"], json.loads(following["--settings"])) == ("", {"disableAllHooks": True})
    assert {"--print", "--strict-mcp-config", "--model=haiku"} <= set(call["arguments"])
    assert (call["env"]["AFTERWIT_HOOKS"], "CLAUDECODE" in call["env"], call["files"]) == ("off", False, [])
    assert call["env"]["CLAUDE_CODE_DISABLE_ATTACHMENTS"] == "1"
    assert "no such column" in call["stdin"]


def test_only_the_background_model_is_called_and_by_one_process_at_a_time(shop, repo, cli, home, program):
    calls = program("claude", result(json.dumps(INSIGHT)))
    cli.text("tune", "--model", "claude-code:opus")
    fail_a_task(repo)
    cli.text("tune", "--background-model", "claude-code:haiku")
    with FileLock(shop._workspace.folder / "reflecting.lock"):
        background.work(str(home))
    assert (calls(), counts(shop)) == ([], {"pending": 1})
    background.work(str(home))
    assert [call["arguments"][-1] for call in calls()] == ["--model=haiku"]


def test_erasing_a_prompt_takes_what_a_model_drew_from_it_as_a_comment(shop, repo, cli, program):
    program("claude", result(json.dumps(INSIGHT)))
    cli.text("tune", "--background-model", "claude-code:haiku")
    agent = ClaudeCode(repo)
    for prompt in ("Deploy it", "No, that's wrong. Ask the walrus."):
        agent.prompt(prompt)
        agent.stop()
    (learned,) = [lesson for lesson in shop.lessons() if lesson.source == "trace"]
    (complaint,) = [trace for trace in shop.traces().traces if "walrus" in trace.task]
    assert complaint.id not in learned.episodes

    assert learned.id in shop.erase(episode=complaint.id).lessons


def test_a_task_where_nothing_went_wrong_costs_no_call(shop, repo, cli, program):
    calls = program("claude", result(json.dumps(INSIGHT)))
    cli.text("tune", "--background-model", "claude-code:haiku")
    agent = ClaudeCode(repo)
    agent.prompt("Add the column")
    agent.shell("pytest", "3 passed")
    agent.stop()
    assert (calls(), counts(shop)) == ([], {})


@pytest.mark.anyio
async def test_codex_as_a_model(program):
    said = {"type": "item.completed", "item": {"id": "item_0", "type": "agent_message", "text": "Hi."}}
    usage = {"input_tokens": 100, "cached_input_tokens": 60, "output_tokens": 3}
    calls = program("codex", {"type": "turn.started"}, said, {"type": "turn.completed", "usage": usage})
    reply = await open_model("codex:default").complete(REQUEST)
    assert (reply.text, reply.tokens) == ("Hi.", Tokens(input=40, cache_read=60, output=3))
    (call,) = calls()
    assert {"exec", "read-only", "features.shell_tool=false", "features.hooks=false"} <= set(call["arguments"])
    assert call["stdin"] == "Be brief.\n\n--hello"


@pytest.mark.anyio
@pytest.mark.parametrize(("said", "kind"), [("Not logged in", ConfigurationError), ("API Error: 529", TransientError)])
async def test_a_program_that_fails_or_is_missing_says_why(program, said, kind):
    with pytest.raises(InputError, match="not on the PATH"):
        open_model("claude-code:haiku")
    program("claude", result(said, is_error=True), code=1)
    with pytest.raises(kind, match=said):
        await open_model("claude-code:haiku").complete(REQUEST)


def test_spending_is_capped_through_restarts_and_a_bad_task_is_set_aside(shop, home, cli, monkeypatch):
    def task(number):
        output = "ValueError: bad value\n" * (230_000 if number == 150 else 30)
        step = Step(kind="shell", command="pytest", ok=False, output=output)
        prompt = "Poison" if number == 3 else f"Task {number}"
        return Task(host="codex", session="one", key=str(number), prompt=prompt, at=ids.now(), steps=(step,))

    def answer(body):
        refusal = Response({"error": {"message": "This content is refused.", "code": "content_filter"}}, 400)
        return refusal if "Poison" in json.dumps(body) else {"rules": []}

    def spent():
        return DailyBudget(shop._workspace, shop._workspace.settings()).spent().tokens

    take_in(shop._workspace, [task(number) for number in range(200)])
    with Loopback(chat_endpoint(answer)) as server:
        monkeypatch.setenv("AFTERWIT_BASE_URL", server.url)
        cli.text("tune", "--background-model", "any", "--daily-tokens", "20000")
        background.work(str(home))
        made, used = len(server.requests), spent()
        assert 10_000 < used <= 20_000
        assert "Today's budget is spent" in troubles()[-1]
        for _ in range(2):
            background.work(str(home))
        assert (spent() <= 20_000, len(server.requests) - made <= 2, counts(shop)["pending"] > 0) == (True,) * 3

        cli.text("tune", "--daily-tokens", "1000000", "--daily-cost", "100")
        background.work(str(home))
    assert counts(shop) == {"done": 199, "failed": 1}
    sizes = [len(json.dumps(request.body)) for request in server.requests]
    assert max(sizes) < 30_000
    assert max(sizes[len(sizes) // 2 :]) < 1.5 * max(sizes[: len(sizes) // 2])
