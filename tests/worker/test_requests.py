import asyncio

import pytest

from afterwit import InputError, ScriptedModel
from afterwit.models import TransientError
from afterwit.worker import fulfilling
from afterwit.workflows.team import requests
from tests.optimization.test_optimize import GOOD, PLAIN, proposing
from tests.server.test_serving import CODE


def judge(request):
    return {"right": '"answer": "yes"' in request.text}


def with_traffic(here):
    desk = here.project()
    desk.create_prompt("desk", PLAIN)
    for n in range(50):
        desk.feedback(desk.resolve("desk", input=f"Question {n}", user=str(n)).id, output="no", success=False)
    return requests.submit_optimization(here.workspace(), "desk", search={"max_iterations": 1}).id


def test_an_optimisation_waits_out_a_spent_budget_and_then_starts_a_canary(site):
    model = proposing(GOOD, judge=judge)
    poor = site(background_model=model, daily_tokens=6_000, concurrency=1)
    job = with_traffic(poor)
    assert "budget is spent" in poor.take("optimize").problem
    waiting = requests.look(poor.workspace(), job)
    assert (waiting.status, waiting.attempts, bool(model.requests)) == ("pending", 0, True)

    rich = site(background_model=model)
    rich.now = poor.now
    rich.take("optimize")
    done = requests.look(rich.workspace(), job)
    assert (done.status, done.result["verdict"], set(done.progress)) == ("done", "better", {"stage", "done", "total"})
    assert done.result["usage"]["replayed_calls"] > 0
    assert rich.project().experiment(done.result["experiment"]).status == "running"
    assert [entry[:2] for entry in rich.audit()] == [("worker (optimize)", "experiment.running")]

    rich.project().erase(user="3")
    assert requests.look(rich.workspace(), job).result is None


def test_a_long_job_makes_way_and_goes_on_in_its_next_turn(site, monkeypatch):
    monkeypatch.setattr(fulfilling, "TURN_SECONDS", 0)
    here = site(background_model=proposing(GOOD, judge=judge))
    job = with_traffic(here)
    assert here.take("optimize").failures == 0
    paused = requests.look(here.workspace(), job)
    assert (paused.status, paused.attempts, paused.error) == ("pending", 0, None)
    monkeypatch.setattr(fulfilling, "TURN_SECONDS", 120)
    here.take("optimize")
    result = requests.look(here.workspace(), job).result
    assert (result["verdict"], result["usage"]["replayed_calls"] > 0) == ("better", True)


def test_a_request_that_always_fails_is_set_aside_and_can_be_tried_again(site):
    here = site(background_model=proposing(GOOD, generator=lambda request: TransientError("Down.")), attempts=1)
    job = with_traffic(here)
    seen = [here.take("optimize") and requests.look(here.workspace(), job) for _ in range(4)]
    assert [report.status for report in seen] == ["pending", "pending", "pending", "failed"]
    assert "Down." in seen[-1].error
    assert requests.retry(here.workspace(), job).status == "pending"
    with pytest.raises(InputError, match="is pending"):
        requests.retry(here.workspace(), job)


def test_the_model_for_attended_work_is_never_used(site):
    here = site(model=(model := proposing(GOOD)))
    job = with_traffic(here)
    here.take("optimize")
    failed = requests.look(here.workspace(), job)
    assert (failed.status, "background_model" in failed.error, model.requests) == ("failed", True, [])


def test_a_bootstrap_is_followed_to_its_result(site):
    here = site()
    job = requests.submit(here.workspace(), requests.BOOTSTRAP, {"blocks": ["- Never commit generated files."]})

    async def followed():
        seen = []
        async for report in requests.follow(here.workspace(), job.id, 10):
            seen.append(report)
            if not report.finished:
                await asyncio.to_thread(here.take, "bootstrap")
        return seen

    first, last = asyncio.run(followed())
    assert (first.status, last.status, last.result["patterns_after_dedup"]) == ("pending", "done", 1)
    assert [lesson.content for lesson in here.project().lessons()] == ["Never commit generated files."]


def test_requests_are_checked_bounded_deduplicated_and_paged(site, new_database):
    here = site(database_url=new_database())
    here.project().create_prompt("desk", PLAIN)
    for slug, options in [("other", {}), ("desk", {"deploy": "all"}), ("desk", {"search": {"speed": 1}})]:
        with pytest.raises(InputError):
            requests.submit_optimization(here.workspace(), slug, **options)

    def submit(n):
        return requests.submit(here.workspace(), requests.BOOTSTRAP, {"blocks": [f"Block {n}"]}).id

    made = [submit(n) for n in range(20)]
    assert submit(3) == made[3]
    with pytest.raises(InputError, match="waiting already"):
        submit(20)
    assert [job.id for job in requests.listed(here.workspace(), limit=3, after=made[5])] == made[4:1:-1]
    with pytest.raises(InputError, match="no job"):
        requests.look(here.workspace("other"), made[0])


def test_a_bootstrap_outlasts_an_outage_and_what_it_puts_live_is_logged(site):
    down = [True]
    proposal = {
        "excerpt": "e1",
        "quote": "idempotency_key=order.id",
        "text": "Give `gateway.charge` an idempotency key.",
    }
    model = ScriptedModel(lambda request: TransientError("Down.") if down[0] else {"lessons": [proposal]})
    here = site(background_model=model, attempts=1)
    job = requests.submit(here.workspace(), requests.BOOTSTRAP, {"blocks": [CODE]})
    for _ in range(fulfilling.MOST_ATTEMPTS + 1):
        assert "Down." in here.take("bootstrap").problem
    assert requests.look(here.workspace(), job.id).status == "pending"
    down[0] = False
    here.take("bootstrap")
    (lesson,), (entry,) = here.project().lessons(), here.audit()
    assert (requests.look(here.workspace(), job.id).status, lesson.content) == ("done", proposal["text"])
    assert entry == ("worker (bootstrap)", "playbook.publish", f"version=1 lessons={lesson.id}")
