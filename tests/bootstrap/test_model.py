import re

import pytest

from afterwit.bootstrap.findings import PITFALLS
from afterwit.models import BillingError, ScriptedModel

FACT = "Each worker keeps a pool of its own, sized by `POOL_SIZE`, and rebuilds it after a fork."
LESSON = "Set `POOL_SIZE` for one worker: each has its own pool."
DOC = {"docs/pool.md": f"# Pools\n\n{FACT}\n"}
PAGES = {f"docs/{n:02}.md": f"Queue {n} drains in order of arrival, one message at a time.\n" for n in range(20)}


def proposing(**changes):
    proposal = {"excerpt": "e1", "quote": "Each worker keeps a pool of its own", "text": LESSON, "section": PITFALLS}
    return ScriptedModel(lambda request: {"lessons": [proposal | changes]})


def read_queues(request):
    shown = re.findall(r"\[(e\d+)\] .*\n(Queue \d+ drains in order)", request.messages[0].content)
    return {"lessons": [{"excerpt": name, "quote": quote, "text": f"{quote} of arrival."} for name, quote in shown]}


def test_a_lesson_cites_the_line_of_its_quote_and_is_paid_for_once(learned):
    model = proposing()
    lesson = learned(DOC, model=model)[LESSON]
    assert (lesson.source, lesson.section, lesson.details["evidence"]) == ("bootstrap", PITFALLS, ["docs/pool.md:3"])
    assert list(learned(model=model)) == list(learned()) == [LESSON]
    assert len(model.requests) == 1


@pytest.mark.parametrize(
    "changes",
    [
        {"excerpt": "e2"},
        {"quote": "All workers share one pool"},
        {"quote": ""},
        {"text": "Set `MAX_POOL` for each worker's pool."},
        {"text": "Each worker's pool is explained at https://example.com/pools"},
        {"text": "Write readable commit messages."},
        {"text": "Each worker keeps a pool. " * 40},
    ],
)
def test_a_lesson_that_leaves_its_source_is_refused(project, repo, changes):
    report = project.bootstrap(repo.write(DOC), model=proposing(**changes))
    assert (report.added, report.refused) == ([], 1)


def test_a_lesson_lives_as_long_as_its_quote_and_is_not_reworded(project, learned):
    learned(DOC, model=proposing())
    again = proposing(quote="worker keeps a pool of its own, sized", text="Every worker keeps its own pool.")
    assert list(learned({"docs/pool.md": f"# Pools\n\nWorkers are processes.\n\n{FACT}\n"}, model=again)) == [LESSON]
    assert len(again.requests) == 1
    assert learned({"docs/pool.md": "# Pools\n\nAll workers share one.\n"}) == {}


def test_a_retired_lesson_does_not_return_in_other_words(project, learned):
    project.retire(learned(DOC, model=proposing())[LESSON].id)
    again = proposing(quote=FACT, text="Every worker keeps its own pool.")
    assert learned({"docs/pool.md": f"# Worker pools\n\n{FACT}\n"}, model=again) == {}


def test_after_a_rollback_the_blocks_are_read_again(project, learned):
    learned(DOC, model=proposing())
    project.rollback()
    assert list(learned(model=proposing())) == [LESSON]


def test_the_model_sees_no_secret_and_no_ignored_file(project, repo):
    token, model = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8", proposing()
    repo.write({"docs/pool.md": f"{FACT} It signs in with {token}.\n", "mine.md": FACT, ".gitignore": "mine.md"})
    repo.commit(f"Fix the login\n\nThe token {token} had run out.", "a.py")
    project.bootstrap(repo.path, model=model)
    [sent] = [request.messages[0].content for request in model.requests]
    assert (token in sent, "mine.md" in sent, sent.count("[secret]")) == (False, False, 2)


def test_a_model_is_used_only_if_configured_wanted_and_able(project, repo, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "a-key-that-only-sits-there")
    monkeypatch.setenv("OPENAI_BASE_URL", "not an address")
    small, able = ScriptedModel([], small=True), ScriptedModel([])
    assert project.bootstrap(repo.write(DOC)).model is None
    assert "too small" in project.bootstrap(repo.path, model=small).notes[-1]
    assert project.bootstrap(repo.path, model=able, use_model=False).model is None
    assert project.bootstrap(repo.path, model=able, dry_run=True).estimate.calls == 1
    assert small.requests == able.requests == []


def test_the_estimate_comes_before_the_first_call(project, repo):
    model, seen = ScriptedModel(read_queues, price=(1, 5)), []
    report = project.bootstrap(
        repo.write(PAGES), model=model, approve=lambda forecast: seen.append((forecast.calls, len(model.requests)))
    )
    assert (seen, report.usage.calls, len(report.added)) == ([(3, 0)], 3, 20)
    assert report.estimate.cost > 0


@pytest.mark.parametrize("budget", [{"source_tokens": 80}, {"max_lessons": 4}])
def test_a_second_run_does_not_spend_the_budget_again_but_a_larger_one_goes_on(project, repo, budget):
    model = ScriptedModel(read_queues)
    first, second = (project.bootstrap(repo.write(PAGES), model=model, **budget) for _ in range(2))
    assert (len(first.added), [cut.budget for cut in first.cuts]) == (4, [*budget])
    assert (second.added, second.usage.calls) == ([], 0)
    assert len(project.bootstrap(repo.path, model=model).added) == 16


def test_at_a_limit_it_keeps_what_it_has_and_goes_on_later(project, repo):
    model = ScriptedModel(read_queues)
    first = project.bootstrap(repo.write(PAGES), model=model, max_calls=1)
    assert (len(first.added), "--max-calls" in first.stopped) == (8, True)
    second = project.bootstrap(repo.path, model=model)
    assert (len(second.added), second.stopped, len(model.requests)) == (12, None, 3)


def test_after_a_fatal_error_no_reply_is_paid_for_twice(project, repo):
    model = ScriptedModel(lambda r: BillingError("No credit.") if len(model.requests) == 2 else read_queues(r))
    with pytest.raises(BillingError):
        project.bootstrap(repo.write(PAGES), model=model, concurrency=1)
    report = project.bootstrap(repo.path, model=model, concurrency=1)
    assert (len(report.added), report.usage.calls, report.usage.replayed_calls) == (20, 2, 1)


def test_an_unusable_reply_costs_only_its_batch(project, repo):
    model = ScriptedModel(lambda request: "No." if "Queue 0 " in request.text else read_queues(request))
    report = project.bootstrap(repo.write(PAGES), model=model)
    assert (len(report.added), "no valid JSON" in report.stopped) == (12, True)
    assert len(project.bootstrap(repo.path, model=ScriptedModel(read_queues)).added) == 8
