"""The built-in metrics, the choice among them, and users' own functions."""

import asyncio
import json
import math
import operator
from functools import partial

import pytest

from afterwit import InputError, RunError, ScriptedModel
from afterwit.core.cases import Case
from afterwit.learning.tasks import choose_metric

SCORED = {
    "exact": [
        ("Paris", ' "paris." ', 1),
        ("Paris", "I thought about it.\n**Answer:** Paris", 1),
        ("Paris", "Paris or Rome", 0),
    ],
    "numeric": [
        ("1200", "It comes to $1,200.", 1),
        ("1200", "3 times 400.\nAnswer: 1200 (3 boxes)", 1),
        ("0.33", "0.3333", 1),
        ("0.33", "0.34", 0),
        ("12", "12.4", 0),
        ("-5", "\u22125", 1),
        ("-5", "5", 0),
        ("12345678901234", "12345678901235", 0),
        ("0", "no idea", 0),
    ],
    "label": [
        ("card_lost", "Card lost", 1),
        ("card_lost", "I think this is card_lost.", 1),
        ("spam", "card_lost or spam", 0),
        ("spam", "This is not spam", 0),
    ],
    "contains": [("15", "It takes 15 days.", 1), ("15", "150 days", 0), ("15", "15.5", 0), ("C++", "Use c++ here", 1)],
    "json": [
        ('{"a": 1, "b": "X"}', 'Here: ```json\n{"b": "x", "a": "1.0", "c": 2}\n```', 1),
        ('{"a": 1, "b": "X"}', '{"a": 2, "b": "X"}', 0.5),
        ('{"zip": "02134"}', '{"zip": 2134}', 0),
        ('{"a": 1}', "a is 1", 0),
    ],
}


@pytest.mark.parametrize("metric", SCORED)
def test_built_in_metrics(project, metric):
    expected, outputs, scores = zip(*SCORED[metric], strict=True)
    table = [(str(row), answer) for row, answer in enumerate(expected)]

    evaluation = project.evaluate(table, metric=metric, verbatim=True, agent=lambda text, _: outputs[int(text)])

    assert tuple(result.score for result in evaluation.results) == scores


def judging(numbered=lambda numbers: numbers):
    """A judge that likes dogs, and gives its verdicts on a group backwards, under the numbers that it is told to."""

    def verdict(item):
        return {"reason": "Compared.", "right": "dog" in item["answer"]}

    def reply(request):
        asked = json.loads(request.messages[0].content)
        if "items" not in asked:
            return verdict(asked)
        numbers = numbered([item["number"] for item in asked["items"]])
        return {
            "judgements": [{"number": n, **verdict(i)} for n, i in zip(numbers, asked["items"], strict=False)][::-1]
        }

    return ScriptedModel(reply)


def test_the_judge_is_asked_only_when_the_texts_differ_and_its_reason_is_kept(project):
    judge = judging()
    table = [("a hound", "A hound"), ("a dog", "A hound"), ("a cat", "A hound")]

    evaluation = project.evaluate(table, metric="judge", agent=lambda text, _: text, judge_model=judge)

    assert [(r.score, r.comment) for r in evaluation.results] == [(1, ""), (1, "Compared."), (0, "Compared.")]
    assert evaluation.usage.calls_by_role == {"judge": 1}


@pytest.mark.parametrize(
    ("numbered", "padding", "calls"),
    [
        pytest.param(lambda numbers: numbers, "", 2, id="eight answers to a call"),
        pytest.param(lambda numbers: numbers, " and so on" * 400, 10, id="long answers alone"),
        pytest.param(lambda numbers: numbers[:-1], "", 12, id="one left out"),
        pytest.param(lambda numbers: [1] * len(numbers), "", 12, id="one number twice"),
    ],
)
def test_answers_are_judged_together_unless_a_verdict_could_go_astray(project, numbered, padding, calls):
    table = [(f"{'dog' if number % 3 else 'cat'} {number}{padding}", "A hound") for number in range(10)]

    evaluation = project.evaluate(table, metric="judge", agent=lambda text, _: text, judge_model=judging(numbered))

    assert [result.score for result in evaluation.results] == [bool(number % 3) for number in range(10)]
    assert evaluation.usage.calls_by_role == {"judge": calls}


@pytest.mark.parametrize(
    ("answers", "metric"),
    [
        (["yes", "no"] * 5, "label"),
        (["0", "1"] * 5, "label"),
        (["1.5", "20", "$3"], "numeric"),
        (['{"a": 1}', '{"a": 2}'], "json"),
        (["Paris", "Rome", "Oslo"], "exact"),
        (["Use a slow hash with a salt and a high work factor"], "judge"),
    ],
)
def test_the_metric_is_chosen_from_the_answers(answers, metric):
    assert choose_metric([Case(str(row), answer) for row, answer in enumerate(answers)]) == metric


def test_failed_rows_keep_their_place_and_the_mean_names_its_denominator(project):
    async def agent(text, playbook):
        for _ in range(200 if text == "1" else 0):
            await asyncio.sleep(0)
        if text == "2":
            raise OSError("no route")
        return text

    table = [(str(row), "x") for row in range(1, 7)]
    evaluation = project.evaluate(table, agent=agent, metric=lambda output, _: {"4": math.nan, "6": 0}.get(output, 1))

    assert [(r.case.input, r.score) for r in evaluation.results] == list(
        zip("123456", [1, None, 1, None, 1, 0], strict=True)
    )
    assert "no route" in evaluation.results[1].error
    assert "nan" in evaluation.results[3].error
    assert evaluation.to_dict().items() >= {"rows": 4, "errors": 2, "score": 0.75}.items()


def test_an_own_metric_on_numbers_still_asks_for_a_number_and_gets_only_that(project):
    model = ScriptedModel(lambda request: "Half of 5.\nAnswer: 2.5" if "`Answer:`" in request.system else "Hmm.")
    evaluation = project.evaluate([("5 / 2", "2.5"), ("7 / 2", "3.5")], metric=operator.eq, model=model)
    assert [result.score for result in evaluation.results] == [1, 0]


class Same:
    def __call__(self, output, expected):
        return output == expected

    def method(self, output, expected):
        return output == expected


@pytest.mark.parametrize("metric", [operator.eq, Same(), Same().method, partial(Same.method, None)])
def test_any_callable_can_be_a_metric(project, metric):
    evaluation = project.evaluate([("a", "a"), ("b", "c")], agent=lambda text, _: text, metric=metric)
    assert evaluation.scores.score.mean == 0.5


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"agent": lambda text: text}, InputError, r"takes \(input, playbook\)"),
        ({"agent": "agent.py"}, InputError, r"takes \(input, playbook\)"),
        ({"metric": lambda output: 1}, InputError, r"takes \(output, expected\)"),
        ({"metric": "bleu"}, InputError, "no metric 'bleu'"),
        ({"metric": lambda output, expected: 7}, RunError, "from 0 to 1"),
        ({"agent": lambda text, playbook: None}, RunError, "returned None"),
    ],
)
def test_a_misshapen_function_is_explained(project, options, error, message):
    with pytest.raises(error, match=message):
        project.evaluate([("a", "a")], **{"agent": lambda text, playbook: text} | options)


def test_half_a_character_from_an_agent_does_not_break_the_run(project):
    options = {"agent": lambda text, playbook: "cut \ud83d", "metric": lambda output, expected: (1, "\ud83d")}
    assert project.adapt("Say hello", **options).text.startswith("cut ")
