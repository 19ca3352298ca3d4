import json

import pytest

from afterwit import InputError, RunError, ScriptedModel
from afterwit.core.cases import Case
from afterwit.models import ConfigurationError, TransientError
from afterwit.optimization.proof import is_held_out
from benchmarks.optimization.peer import scripted
from benchmarks.optimization.task import START, Task
from tests.loopback import Loopback, chat_endpoint, completion

TASK = Task(1)
PLAIN = "Answer the customer in one word, and keep to the facts that you know."
GOOD = PLAIN + " Say yes."
ROWS = [(f"Question {n}", "yes") for n in range(60)]


def proposing(*texts, generator=lambda request: "yes" if "Say yes." in request.text else "no", **roles):
    def optimiser(request):
        slot = int(json.loads(request.messages[0].content)["attempt"].partition(".")[2]) - 1
        return {"improved_prompt": texts[slot % len(texts)]}

    analyser = lambda request: {"weaknesses": ["too curt"]}  # noqa: E731
    return ScriptedModel({"generator": generator, "analyser": analyser, "optimiser": optimiser} | roles)


def asked(model, *roles):
    return "\n".join(request.text for request in model.requests if request.role in roles)


@pytest.fixture
def desk(project):
    project.create_prompt("desk", PLAIN)
    project.create_prompt("route", START)
    return project


def test_a_real_gain_is_found_proven_on_unseen_rows_and_promoted(desk):
    model, rows = scripted(TASK), TASK.rows(300)
    report = desk.optimize("route", rows, model=model, max_iterations=2)
    assert (report.verdict, report.live, report.proof.alpha) == ("better", 2, 0.025)
    assert TASK.quality(desk.prompt("route").text) > 0.6
    proposers = asked(model, "analyser", "optimiser")
    assert {is_held_out(Case(text)) for text, _ in rows if text in proposers} == {False}
    assert desk.attempts("route") == report.attempts
    assert {attempt.iteration for attempt in report.attempts} == {1, 2}


def test_a_candidate_that_only_fits_the_rows_studied_is_not_promoted_and_each_try_costs_alpha(desk):
    def memorising(request):
        return "yes" if "Say yes." in request.system and not is_held_out(Case(request.messages[0].content)) else "no"

    reports = [desk.optimize("desk", ROWS, model=proposing(GOOD, generator=memorising)) for _ in range(2)]
    assert [(r.verdict, r.live, r.version) for r in reports] == [("undecided", 1, 2)] * 2
    assert [r.proof.alpha for r in reports] == [0.05 / 2, 0.05 / 6]


def test_what_failed_is_remembered_in_the_next_run_and_not_paid_for_again(desk):
    first = desk.optimize("desk", ROWS, model=proposing(PLAIN + " Say perhaps."), max_iterations=1)
    assert (first.reason, first.version) == ("No gain: no candidate beat the live version.", None)
    desk.optimize("desk", ROWS, model=(model := proposing(PLAIN + " Say perhaps.")), max_iterations=1)
    assert "Say perhaps." in asked(model, "optimiser")
    assert "too curt" in asked(model, "optimiser")
    assert "Say perhaps." not in asked(model, "generator")


def test_a_loser_stops_early_and_a_prompt_that_is_best_on_some_rows_becomes_a_parent(desk):
    def generator(request):
        odd = int(request.messages[0].content.split()[1]) % 2
        return "yes" if ("Odd" if odd else "Even") in request.system else "no"

    model = proposing(PLAIN.replace("Answer", "Odd"), PLAIN.replace("Answer", "Even"), generator=generator)
    report = desk.optimize("desk", ROWS, model=model, candidates=2)
    loser, winner = sorted((item for item in report.attempts if item.stage == "race"), key=lambda a: "won" in a.reason)
    assert (loser.kept, loser.rows) == (True, 8)
    parents = {json.loads(r.messages[0].content)["prompt"] for r in model.requests if r.role == "optimiser"}
    assert parents == {PLAIN, winner.text, loser.text}


@pytest.mark.parametrize("simple", [True, False])
def test_a_tie_goes_to_the_shorter_if_that_is_preferred(desk, simple):
    texts = [PLAIN.replace("Answer", start) for start in ("Say yes. Kindly answer", "Say yes. Tell")]
    model = proposing(
        *(text.replace(". ", ", ") for text in texts), generator=lambda r: "yes" * ("Say" in r.text) or "no"
    )
    desk.optimize("desk", ROWS, model=model, candidates=2, simplicity_preference=simple)
    assert ("Tell" in desk.prompt("desk").text) == simple


def test_a_candidate_that_fails_a_must_pass_case_is_dropped(desk):
    report = desk.optimize("desk", ROWS, must_pass=[("May I have a refund?", "no")], model=proposing(GOOD))
    assert report.live == 1
    assert "It fails must-pass case 1." in [attempt.reason for attempt in report.attempts]


@pytest.mark.parametrize("thinking", [False, True])
def test_a_cut_off_reply_never_becomes_a_prompt(desk, thinking):
    cut = completion(json.dumps({"improved_prompt": GOOD[:55]}), finish="length")
    with Loopback(completion("<think>" + json.dumps({"improved_prompt": GOOD})) if thinking else cut) as server:
        settings = {"model": proposing(), "reflector_model": "any", "base_url": server.url, "max_iterations": 1}
        report = desk.optimize("desk", ROWS, **settings)
    assert {attempt.reason for attempt in report.attempts} == {"The reply was cut off."}
    assert len(desk.prompt_history("desk")) == 1


def test_an_outage_is_an_error_and_not_a_gain(desk):
    def generator(request):
        if "Say yes." in request.system:
            return "yes"
        return TransientError("down") if is_held_out(Case(request.messages[0].content)) else "no"

    with pytest.raises(RunError, match="failed"):
        desk.optimize("desk", ROWS, model=proposing(GOOD, generator=generator), attempts=1)
    assert desk.prompt("desk").number == 1


def test_a_run_stops_at_its_budget_or_a_crash_and_goes_on_without_paying_twice(desk):
    rows, whole, model = TASK.rows(300), scripted(TASK), scripted(TASK)
    desk.create_prompt("twin", START)
    expected = desk.optimize("twin", rows, model=whole, max_iterations=2)
    stopped = desk.optimize("route", rows, model=model, max_iterations=2, max_calls=30)
    assert (stopped.stopped, stopped.live, len(model.requests)) == (True, 1, 30)

    def crash(stage, done, total):
        if stage == "Proving":
            raise ConfigurationError("killed")

    with pytest.raises(RunError, match="killed"):
        desk.optimize("route", rows, model=model, max_iterations=2, progress=crash)
    resumed = desk.optimize("route", rows, model=model, max_iterations=2)
    assert (resumed.proof, len(model.requests)) == (expected.proof, len(whole.requests))
    assert desk.attempts("route") == expected.attempts


def test_a_tight_budget_keeps_enough_for_the_proof(desk):
    report = desk.optimize("route", TASK.rows(300), model=scripted(TASK), max_calls=300)
    assert (report.verdict, report.stopped) == ("better", False)


def test_a_second_win_waits_out_the_cooldown(desk):
    lives = []
    for options in ({}, {}, {"cooldown_minutes": 0}, {"cooldown_minutes": 0, "deploy": "none"}):
        lives.append(desk.optimize("desk", ROWS, model=proposing(GOOD), **options).live)
        desk.promote_prompt("desk", 1)
    assert lives == [2, 1, 2, 1]


def test_variables_are_filled_from_columns_and_an_agent_gets_the_rendered_prompt(desk):
    template = "Answer {{name}} of {{firm}} in one word, and keep to the facts."
    desk.create_prompt("named", template)
    rows, heard = [{"name": f"N{n}", "ask": f"Q{n}", "answer": "yes"} for n in range(60)], set()

    def agent(text, prompt):
        heard.add((text, prompt.split(" in ")[0]))
        return "yes" if "Say yes." in prompt else "no"

    options = {"input": "ask", "variables": {"firm": "Acme"}, "agent": agent}
    assert desk.optimize("named", rows, model=proposing(template + " Say yes."), **options).live == 2
    assert heard <= {(f"Q{n}", f"Answer N{n} of Acme") for n in range(60)}


def test_recorded_traffic_leads_to_a_canary_and_erasing_blanks_the_log(desk):
    for n in range(50):
        episode = desk.resolve("desk", input=f"Question {n}", user=str(n)).id
        desk.feedback(episode, output="no", success=False, comment="I wanted to hear agreement.")
    model = proposing(GOOD, judge=lambda request: {"right": '"answer": "yes"' in request.text})
    report = desk.optimize("desk", model=model, canary_weight=7, min_sample_size=30, rollback_on_regression=False)
    canary = desk.experiment(report.experiment)
    assert (report.live, canary.weight, canary.plan.min_sample_size) == (1, 7, 30)
    assert not canary.plan.rollback_on_regression
    assert "hear agreement" in asked(model, "analyser")
    assert '"trend": "stable"' in asked(model, "analyser")
    desk.erase(user="3")
    assert {attempt.text for attempt in desk.attempts("desk")} == {""}


def test_bad_requests_cost_nothing(desk):
    model = proposing(GOOD)
    for data, options in [(ROWS[:5], {}), (None, {}), (ROWS, {"max_iterations": 0}), (ROWS, {"deploy": "all"})]:
        with pytest.raises(InputError):
            desk.optimize("desk", data, model=model, **options)
    assert not model.requests


def test_the_command_takes_its_model_from_the_prompt_managers_variables(cli, folder, monkeypatch):
    (folder / "rows.csv").write_text("input,expected\n" + "".join(f"{text},yes\n" for text, _ in ROWS))
    cli.text("prompt", "create", "desk", PLAIN)

    def reply(body):
        system = body["messages"][0]["content"]
        if "Reply with JSON" in system:
            return json.dumps({"improved_prompt": GOOD, "priority_area": "tone"})
        return "yes" if "Say yes." in system else "no"

    with Loopback(chat_endpoint(reply)) as server:
        for name, value in {"PROVIDER": "openai", "MODEL": "any", "API_BASE": server.url}.items():
            monkeypatch.setenv(f"PM_LLM_{name}", value)
        assert cli.json("optimize", "desk", "rows.csv", "--dry-run")["estimate"]["calls"] > 0
        assert not server.requests
        assert "It is live as version 2." in cli.text("optimize", "desk", "rows.csv", "--max-iterations", 1)
    assert "proof" in cli.text("prompt", "log", "desk")
