"""The Formula comparison, from its command line, on a scripted model and a table of margins."""

import json
import re
from collections import Counter

import pytest

from afterwit import ScriptedModel
from afterwit.models import Client, Meter, TransientError
from benchmarks.learning import formula, paper
from benchmarks.learning.tables import formula_rows

RULE = "give margins as percentages"
PARTS = {"train_subset_500": range(11, 35), "val_subset_300": range(41, 45), "test": range(51, 61)}
PAPER = "The paper's procedure"


def question(income):
    return f"Income is {income} on sales of 100. What is the margin?"


def generate(request):
    """It answers with a fraction until a rule or a review tells it the convention."""
    income = int(re.findall(r"Income is (\d+)", request.text)[-1])
    answer = str(income if RULE in request.text else income / 100)
    return {"answer": answer, "rules_used": [1]} if request.schema else f"I divide.\nAnswer: {answer}"


def reflect(request):
    if "lesson" in request.schema["properties"]:
        return {"lesson": RULE, "helpful": [1]}
    return {"diagnosis": "It gave fractions.", "rules": [{"when": "a margin is wanted", "then": RULE}]}


def curate(request):
    if "additions" in request.schema["properties"]:
        return {"additions": [] if "Playbook:" in request.text else [{"text": RULE}]}
    return {"edits": []}


def scripted(price=(1, 2), **parts):
    return ScriptedModel({"generator": generate, "reflector": reflect, "curator": curate} | parts, price=price)


@pytest.fixture
def data(tmp_path):
    (tmp_path / "formula").mkdir()
    for part, incomes in PARTS.items():
        rows = (
            {"context": f'Formula: Income / Sales x 100. Question:  "{question(n)}". Answer:', "target": f"{n}.0"}
            for n in incomes
        )
        (tmp_path / "formula" / f"formula_{part}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return tmp_path


@pytest.fixture
def run(data, monkeypatch):
    monkeypatch.setenv("AFTERWIT_EMBEDDER", "words")

    def run(model, *flags):
        monkeypatch.setattr(formula, "open_model", lambda *_, **__: model)
        formula.main([str(data), "--model", "scripted", *flags])

    return run


def results(capsys):
    lines = capsys.readouterr().out.partition("| Accuracy")[2].splitlines()[2:]
    rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
    return {arm: dict(zip(("accuracy", "gain", "calls", "tokens", "cost"), rest, strict=True)) for arm, *rest in rows}


def test_both_learning_arms_find_the_convention_and_every_call_is_counted(run, capsys):
    run(model := scripted())
    arms = results(capsys)
    assert {name: arm["accuracy"] for name, arm in arms.items()} == {
        "No playbook": "0.0% (0% to 28%)",
        "Afterwit": "100.0% (72% to 100%)",
        PAPER: "100.0% (72% to 100%)",
    }
    assert arms["Afterwit"]["gain"].startswith("+100.0")
    assert arms["No playbook"]["calls"] == "10"
    assert sum(int(arm["calls"]) for arm in arms.values()) == len(model.requests)
    assert all(arm["tokens"] != "0" and float(arm["cost"][1:]) > 0 for arm in arms.values())


def test_no_arm_sees_the_formula_or_learns_from_a_test_row(run):
    run(model := scripted())
    assert not any("Income / Sales" in request.text for request in model.requests)
    teaching = "\n".join(request.text for request in model.requests if request.role != "generator")
    assert question(11) in teaching
    assert not any(question(income) in teaching for income in PARTS["test"])


def test_a_dry_run_shows_the_likely_cost_and_calls_nothing(run, capsys):
    run(model := scripted(), "--dry-run")
    assert re.search(r"\| All \| \d+ \| [\d,]+ \| \$0\.\d[1-9] \|", capsys.readouterr().out)
    assert not model.requests


def test_a_run_above_the_default_limit_needs_a_yes(run, capsys):
    with pytest.raises(SystemExit, match=r"Pass --yes, or --max-cost \d+"):
        run(model := scripted(price=(100, 200)))
    assert not model.requests
    run(model, "--yes")
    assert results(capsys)[PAPER]["accuracy"].startswith("100.0%")


@pytest.mark.parametrize(("calls", "stopped"), [(20, "Afterwit"), (90, PAPER)])
def test_one_limit_holds_for_all_arms_and_the_stopped_arm_gets_no_score(run, capsys, calls, stopped):
    with pytest.raises(SystemExit, match=f"limit of {calls} calls"):
        run(model := scripted(), "--max-calls", str(calls), "--yes")
    assert len(model.requests) == calls
    assert results(capsys)[stopped]["accuracy"] == "unfinished"


def test_only_the_question_is_kept(data):
    assert formula_rows(data, "test")[0] == (question(51), "51.0")


@pytest.mark.parametrize(
    ("output", "right"), [("1500", True), ("1,500.00", True), ("1500.001", False), ("$1500", False), ("", False)]
)
def test_scoring_is_exact_as_floats(output, right):
    assert paper.is_right(output, "1500.0") is right


async def learn(model, incomes, validation=(41,), **options):
    rows, held = ([(question(n), f"{n}.0") for n in part] for part in (incomes, validation))
    return await paper.Procedure(Client(model, Meter(), **options), "Solve it.").learn(rows, held, lambda *_: None)


@pytest.mark.anyio
async def test_the_papers_procedure_retries_until_right_and_rates_the_rules_used():
    model = scripted()
    (rule,) = await learn(model, [11, 12])
    assert (rule.text, rule.helpful) == (RULE, 1)
    wrong, right = ["generator", "reflector", "generator", "curator"], ["generator", "reflector", "curator"]
    assert [request.role for request in model.requests] == [*wrong, *right, "generator"]


@pytest.mark.anyio
async def test_the_papers_procedure_gives_a_row_three_rounds():
    tries = iter(range(100))
    model = scripted(
        generator=lambda request: {"answer": f"0.{next(tries)}"},
        reflector=lambda request: {"lesson": f"Idea {next(tries)}"},
    )
    await learn(model, [11], validation=())
    assert Counter(request.role for request in model.requests) == {"generator": 4, "reflector": 3, "curator": 1}


@pytest.mark.anyio
async def test_an_outage_is_not_scored_as_a_wrong_answer():
    with pytest.raises(TransientError):
        await learn(scripted(generator=lambda request: TransientError("down")), [11], attempts=1)
