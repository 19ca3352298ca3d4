"""Training as a whole: its report, its limits, resuming it, and the task that a project remembers."""

import signal
from itertools import count

import pytest

from afterwit import InputError, Project, RunError, ScriptedModel
from tests.learning import depot
from tests.learning.depot import GOOD_RULES, PARTS, asked, follow, pupil, rows, rule, rules_of, write_csv
from tests.loopback import Loopback, chat_endpoint

TABLE = rows(60)


def outcome(project, report):
    lessons = [(each.content, each.answer, each.credit) for each in project.lessons()]
    return lessons, len(project.history()), report.verdict, report.test, report.edits, report.curve


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    """What a run that nothing stops asks for, and what it leaves."""
    model = pupil()
    with Project.open("unbroken", home=tmp_path_factory.mktemp("home"), embedder="words") as project:
        return outcome(project, project.train(TABLE, model=model)), len(model.requests)


def test_before_gets_the_same_briefing_and_both_baselines_are_reported(project):
    model = pupil()
    report = project.train(rows(40), test=rows(8, start=5000), instructions="Pick the dock.", model=model)

    before, after = (r for r in asked(model, "generator") if r.messages[-1].content.endswith("5000"))
    assert "Pick the dock." in before.system
    assert "east, north, south, west" in before.system
    assert after.system.startswith(before.system)
    assert len(before.messages) == 1 < len(after.messages)
    test = report.to_dict()["test"]
    assert test.items() >= {"rows": 8, "before": 0.25, "after": 1, "commonest_answer": 0.25}.items()
    assert test["nearest_example"] == 1
    assert test["before_interval"][0] < 0.25 < test["before_interval"][1]
    assert report.usage.calls == len(model.requests)


def test_the_commonest_mistakes_are_listed(project):
    test = rows(5, start=5000, goods=("apples", "apples", "bricks", "drums"))
    report = project.train(rows(12), test=test, learn="examples", model=pupil())
    assert [(m.expected, m.answered, m.count) for m in report.test.after.mistakes] == [
        ("north", "west", 3),
        ("south", "west", 1),
    ]


def test_flaws_in_the_tables_are_reported_and_a_shared_row_is_only_scored(project):
    table = [*rows(12), ("A crate of nails", ""), ("A crate of tin", "east"), ("A crate of tin", "west")]

    report = project.train(table, test=[rows(1)[0], ("A crate of air", "up")], learn="examples", model=pupil())

    notes = "\n".join(report.notes)
    for flaw in ("no answer", "also occur in training", "'up'", "row 14"):
        assert flaw in notes
    assert rows(1)[0][0] not in {lesson.content for lesson in project.lessons()}


def test_training_again_changes_nothing_and_tests_on_the_same_unseen_rows(project):
    first, second = (project.train(TABLE, model=pupil()) for _ in range(2))
    assert (second.verdict, second.version, len(project.history())) == ("unchanged", first.version, 1)
    assert second.test.after == first.test.after


def test_rows_that_guarded_an_earlier_run_never_give_the_headline_score(project):
    project.train(TABLE, test=rows(4, start=5000), learn="rules", model=pupil())
    report = project.train(TABLE, learn="rules", model=pupil())
    assert report.test is None
    assert "Give --test" in report.notes[-1]


@pytest.mark.parametrize("calls", [0, 20, 42, 50, 65])
def test_a_budget_stop_says_so_and_the_same_call_goes_on_without_paying_twice(project, unbroken, calls):
    model = pupil()

    stopped = project.train(TABLE, model=model, max_calls=calls)

    assert (stopped.verdict, stopped.finished, stopped.test, stopped.usage.calls) == ("unfinished", False, None, calls)
    assert "--max-calls" in stopped.stopped
    resumed = project.train(TABLE, model=model)
    assert (outcome(project, resumed), len(model.requests)) == unbroken


@pytest.mark.parametrize("limit", [{"max_tokens": 2_000}, {"max_cost": 0.02}])
def test_tokens_and_money_are_limited_too(project, limit):
    report = project.train(TABLE, model=pupil(price=(10, 10)), **limit)
    assert not report.finished
    assert 0 < report.usage.tokens <= 2_000
    assert report.usage.cost == pytest.approx(report.usage.tokens / 100_000)


def test_an_interrupted_run_goes_on_without_paying_twice(project, unbroken):
    calls = count(1)

    def interrupted(request):
        if next(calls) == 30:
            signal.raise_signal(signal.SIGINT)
        return PARTS["generator"](request)

    model = pupil(generator=interrupted)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        project.train(TABLE, model=model)
    signal.signal(signal.SIGINT, handler)

    assert 30 <= len(model.requests) < unbroken[1]
    assert (outcome(project, project.train(TABLE, model=model)), len(model.requests)) == unbroken


@pytest.mark.parametrize("paid", [25, 60])
def test_a_killed_run_goes_on_without_paying_twice(project, home, processes, unbroken, paid):
    child = processes.Process(target=depot.train_until_killed, args=(home, TABLE, paid))
    child.start()
    child.join()
    assert child.exitcode == -signal.SIGKILL

    resumed = project.train(TABLE, model=pupil())
    assert (outcome(project, resumed), paid + resumed.usage.calls) == unbroken


def test_resuming_after_a_rollback_publishes_again(project, unbroken):
    assert project.train(TABLE, model=pupil(), max_calls=unbroken[1] - 1).version == 1
    project.rollback()

    report = project.train(TABLE, model=pupil())

    assert report.usage.calls == 1
    assert rules_of(project) == GOOD_RULES
    assert [version.number for version in project.history() if version.live] == [report.version]


def test_an_own_agent_is_not_run_twice_on_resuming(project):
    calls = []

    def agent(text, playbook):
        calls.append((text, playbook))
        return follow(text, playbook)

    assert not project.train(TABLE, agent=agent, model=pupil(), max_calls=1).finished
    assert project.train(TABLE, agent=agent, model=pupil()).finished
    assert len(calls) == len(set(calls))


def test_another_model_or_playbook_is_not_served_an_unfinished_runs_answers(project):
    with pytest.raises(RunError, match="max-calls"):
        project.evaluate(rows(8), model=pupil(), max_calls=7)
    assert project.evaluate(rows(8), model=pupil(name="other")).usage.calls == 8
    project.add(rule("apples"))
    assert project.evaluate(rows(8), model=pupil()).scores.score.mean == 0.5


def test_another_metric_is_not_served_an_unfinished_runs_scores(project):
    def always(score):
        return lambda output, expected: score

    with pytest.raises(RunError, match="max-calls"):
        project.evaluate(rows(8), metric=always(0.0), model=pupil(), max_calls=7)
    evaluation = project.evaluate(rows(8), metric=always(1.0), model=pupil())
    assert (evaluation.scores.score.mean, evaluation.usage.calls) == (1, 1)


def test_the_estimate_comes_before_any_call_and_is_of_the_right_size(project):
    model, seen = pupil(price=(1, 2)), []

    def approve(forecast):
        seen.append((forecast, len(model.requests)))
        return False

    usage = project.train(rows(100), model=model, approve=approve).usage

    ((forecast, calls_before),) = seen
    assert (calls_before, forecast.paid, forecast.over) == (0, True, ())
    for name in ("calls", "tokens", "cost"):
        assert 0.5 < getattr(forecast, name) / getattr(usage, name) < 4


@pytest.mark.parametrize(
    ("header", "table", "options", "difference"),
    [
        (("question", "answer"), rows(12), {}, "columns"),
        (("text", "label"), rows(12), {"instructions": "Write a poem."}, "instructions"),
        (("text", "label"), rows(12), {"metric": "contains"}, "metric"),
        (("text", "label"), [("Good film", "fresh"), ("Dull film", "rotten")], {}, "labels"),
    ],
)
def test_another_task_is_refused(project, tmp_path, header, table, options, difference):
    project.train(write_csv(tmp_path / "a.csv", rows(12)), instructions="Pick the dock.", model=pupil())
    task, other, model = project.task, write_csv(tmp_path / "b.csv", table, header), pupil()

    with pytest.raises(InputError, match=rf"{difference}.*--project"):
        project.train(other, model=model, **options)

    assert (project.task, len(project.history()), model.requests) == (task, 1, [])
    assert project.train(other, model=model, learn="examples", update_task=True, **options).finished


def test_more_rows_of_the_same_task_need_no_flags(project, tmp_path):
    header = ("note", "parcel", "where")
    first = write_csv(tmp_path / "a.csv", [("-", *row) for row in rows(12)], header)
    project.train(first, input="parcel", expected="where", instructions="Pick the dock.", model=pupil())
    more = write_csv(tmp_path / "b.csv", [("-", *rows(1, start=7)[0]), ("-", "A crate of air", "up")], header)

    task = project.train(more, learn="examples", model=pupil()).task

    assert (task.inputs, task.expected, task.instructions) == (("parcel",), "where", "Pick the dock.")
    assert task.labels == ("east", "north", "south", "up", "west")


def test_every_role_and_every_repair_goes_to_the_given_address_with_the_given_header():
    reflections = count()

    def answer(body):
        first = '"wrong_rules"' in body["messages"][0]["content"] and not next(reflections)
        return "Let me think." if first and "cannot be used" not in str(body) else depot.over_http(body)

    with Loopback(chat_endpoint(answer)) as server:
        settings = {"model": "big", "curator_model": "tidy", "base_url": server.url, "headers": {"X-Team": "docks"}}
        with Project.open("test", **settings) as project:
            project.add(rule("apples", "south"))
            usage = project.train(rows(4), metric="judge").usage

    assert set(usage.calls_by_role) == {"generator", "judge", "reflector", "curator"}
    assert usage.calls_by_role["reflector"] == 2
    assert [request.headers["x-team"] for request in server.requests] == ["docks"] * usage.calls
    assert {request.body["model"] for request in server.requests} == {"big", "tidy"}


def test_secrets_in_a_table_reach_neither_the_model_nor_the_store(project, home):
    secret = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3kL6"
    model = pupil()
    report = project.train([*rows(8), (f"A crate of apples, token {secret}", "north")], model=model)
    assert "Secrets were taken out of 1" in "".join(report.notes)
    assert not any(secret in request.text for request in model.requests)
    assert not any(secret.encode() in file.read_bytes() for file in home.rglob("*") if file.is_file())


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ([], {}, "no rows"),
        (rows(4), {"epochs": 0}, "Epochs"),
        (rows(4), {"learn": "all"}, "learn must be"),
        (rows(4), {"test": rows(4)}, "nothing to learn from"),
        (rows(4), {"max_clals": 3}, "Did you mean max_calls"),
        ([("a", "b", "c")], {}, "3 items"),
        ([{"alpha": 1, "beta": 2, "gamma": 3}], {}, "alpha.*beta.*gamma"),
    ],
)
def test_bad_arguments_are_refused_before_any_call(project, data, options, message):
    with pytest.raises(InputError, match=message):
        project.train(data, model=ScriptedModel([]), **options)


@pytest.mark.anyio
async def test_async_and_blocking_twins_both_work_inside_a_running_loop():
    async with Project.open("test", model=pupil()) as project:
        assert (await project.atrain(rows(12))).edits["add"] == 3
        assert (await project.aask("A crate of bricks")).text == project.ask("A crate of bricks").text == "south"
        assert await project.alessons() == project.lessons()
