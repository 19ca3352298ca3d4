"""The rule path, on a model that does what the rules in its prompt say."""

import json

import pytest

from afterwit import Answer, Project, Score
from afterwit.core.text import estimate_tokens
from tests.learning import depot
from tests.learning.depot import GOOD_RULES, asked, follow, insight, pupil, rows, rule, rules_of

MOSTLY_DRUMS = ("apples", "bricks", "candles", *["drums"] * 6)


def misreading(goods, text):
    """A model whose reflector proposes `text` when it studies these goods."""

    def reflector(request):
        return insight(text) if f"of {goods}" in request.text else depot.PARTS["reflector"](request)

    return pupil(reflector=reflector)


def test_hidden_conventions_are_learned_and_the_gain_is_proven(project):
    report = project.train(rows(80), test=rows(40, start=5000), learn="rules", model=pupil())

    assert rules_of(project) == GOOD_RULES
    assert (report.test.before.mean, report.test.after.score.mean, report.verdict) == (0.25, 1, "better")
    assert (report.test.fixed, report.test.broken) == (30, 0)
    assert report.curve[0] < report.curve[1] == 1
    assert all(lesson.proven and lesson.episodes and lesson.source == "train" for lesson in project.lessons())
    assert project.ask("A crate of bricks for the yard", model=pupil()).text == "south"


def test_a_wrong_rule_is_corrected_in_place_and_that_can_be_undone(project):
    wrong = project.add(rule("apples", "south"))

    report = project.train(rows(80), learn="rules", model=pupil())

    assert rules_of(project) == GOOD_RULES
    assert report.edits["update"] == 1
    assert [each.content for each in project.revisions(wrong.id)] == [wrong.content, rule("apples")]
    assert project.lessons()[0].credit.n_hot_neg == 1
    project.rollback()
    assert rules_of(project) == {wrong.content}


def test_a_blamed_rule_is_retired_with_its_cause(project):
    wrong = project.add(rule("drums", "south"))
    model = pupil(reflector=lambda request: depot.PARTS["reflector"](request) | {"rules": []})

    report = project.train(rows(80), learn="rules", model=model)

    assert report.edits["retire"] == 1
    assert [(each.id, each.reason) for each in project.lessons(status="retired")] == [(wrong.id, "Wrong dock.")]
    assert project.restore(wrong.id).status == "live"


def test_a_pinned_rule_is_never_edited(project):
    pinned = project.add(rule("apples", "south"), pinned=True)
    project.train(rows(80), learn="rules", model=pupil())
    assert project.revisions(pinned.id) == [pinned]


def test_a_harmful_edit_is_refused_the_good_ones_stay_and_the_refusal_is_remembered(project):
    harmful, table, test = rule("drums", "north"), rows(46, goods=MOSTLY_DRUMS), rows(12, start=5000)

    report = project.train(table, test=test, learn="rules", model=misreading("candles", harmful))

    assert rules_of(project) == {rule("apples"), rule("bricks")}
    assert [item.edit for item in report.rejected] == [f"add: {harmful}"]
    assert "held-out mean fell" in report.rejected[0].reason

    project.rollback(0)
    again = misreading("candles", harmful)
    report = project.train(table, test=test, learn="rules", model=again)
    assert rules_of(project) == {rule("apples"), rule("bricks")}
    assert "refused before" in report.rejected[0].reason
    assert all(harmful in request.text for request in asked(again, "reflector"))
    assert not any(harmful in request.text for request in asked(again, "generator"))


def test_a_rule_that_was_refused_only_for_its_company_may_be_tried_again(project):
    harmful = [f"{rule('drums', 'north')} See memo {number}." for number in range(3)]
    table, options = rows(46, goods=MOSTLY_DRUMS), {"test": rows(4, start=5000), "learn": "rules", "metric": "exact"}

    report = project.train(table, model=pupil(reflector=[insight(*harmful), insight(*sorted(GOOD_RULES))]), **options)
    assert any(item.edit.removeprefix("add: ") in GOOD_RULES for item in report.rejected)

    project.train(table, model=pupil(), **options)
    assert rules_of(project) == GOOD_RULES


def test_held_out_and_test_rows_never_reach_the_reflector_and_test_rows_never_become_examples(project):
    table, model = rows(60), pupil(generator=lambda request: "no idea", reflector=lambda request: insight())

    report = project.train(table, model=model)

    assert report.rows == {"learn": 42, "held_out": 9, "test": 9}
    studied = {text for text, _ in table if any(text in request.text for request in asked(model, "reflector"))}
    learning = {request.messages[-1].content for request in asked(model, "generator")[:42]}
    assert studied
    assert studied <= learning
    examples = {lesson.content for lesson in project.lessons()}
    tested = {request.messages[-1].content for request in asked(model, "generator")[-9:]}
    assert (len(examples), len(tested), examples & tested) == (51, 9, set())


def test_a_row_is_never_answered_with_its_own_example(project):
    model = pupil()
    project.train(rows(30), model=model)
    for request in asked(model, "generator"):
        assert request.text.count(request.messages[-1].content) == 1


def test_a_rule_that_quotes_one_row_is_refused(project):
    table = [*rows(8), ("A crate of apples marked QV-5521", "north")]
    copied = "For crate QV-5521, answer north."

    report = project.train(table, learn="rules", model=misreading("apples", copied))

    assert copied not in rules_of(project)
    assert "qv-5521" in report.rejected[0].reason


def test_a_rule_that_names_one_rows_customer_is_refused(project):
    table = [*rows(12), ("A crate of apples for Orchard Wholesale", "north")]

    report = project.train(table, learn="rules", model=misreading("apples", "For Orchard Wholesale, answer north."))

    assert "'Orchard Wholesale'" in report.rejected[0].reason


def test_rows_that_are_right_cost_no_reflection_and_end_the_epochs(project):
    model = pupil()
    report = project.train(rows(80), learn="rules", epochs=5, model=model)
    assert report.epochs == 2
    assert len(asked(model, "reflector")) == 3
    assert not asked(model, "curator")


def test_training_takes_under_one_and_a_half_calls_a_row(project):
    report = project.train(rows(200, goods=("apples", "drums", "bricks", "drums")), model=pupil())
    assert report.edits["add"] == 2
    assert report.usage.calls <= 1.5 * 200


def test_too_few_rows_go_live_unproven(project):
    report = project.train(rows(8), model=pupil())
    assert (report.verdict, report.held_out, report.test) == ("unproven", None, None)
    assert rules_of(project) == GOOD_RULES
    assert not any(lesson.proven for lesson in project.lessons())
    assert "unproven" in report.notes[0]


def test_a_small_model_gets_examples_and_no_reflection(project):
    model = pupil(small=True)
    report = project.train(rows(30), model=model)
    assert (report.edits["examples"], report.edits["add"]) == (25, 0)
    assert set(report.usage.calls_by_role) == {"generator"}


def test_each_role_may_have_its_own_model(project):
    project.add(rule("apples", "south"))
    models = {role: pupil(name=role) for role in ("generator", "reflector", "curator")}
    project.train(
        rows(12), model=models["generator"], reflector_model=models["reflector"], curator_model=models["curator"]
    )
    assert all({request.role for request in model.requests} == {role} for role, model in models.items())


def by_comment(output, expected, text):
    dock = depot.DOCKS[text.split()[3].rstrip(",")]
    return Score(1) if output == dock else (0, f"It belongs at {dock}")


async def by_comment_async(output, expected, text):
    return by_comment(output, expected, text)


async def follow_async(text, playbook):
    return follow(text, playbook)


@pytest.mark.parametrize(("agent", "metric"), [(follow, by_comment), (follow_async, by_comment_async)])
def test_an_own_agent_learns_from_a_score_and_a_comment_without_right_answers(project, agent, metric):
    model = pupil()

    report = project.train([{"input": text} for text, _ in rows(60)], agent=agent, metric=metric, model=model)

    assert rules_of(project) == GOOD_RULES
    assert (report.task.metric, report.edits["examples"], report.test.after.score.mean) == ("custom", 0, 1)
    assert not asked(model, "generator")


def test_execution_feedback_alone_teaches(project):
    def agent(text, playbook):
        steps = [{"tool": "list_orders", "result": "page 1 of 3"}]
        return Answer("30 orders" if "every page" in playbook else "10 orders", steps=steps)

    def ran_clean(output, expected):
        return (True, "") if output == "30 orders" else (False, "AssertionError: orders are missing")

    def reflector(request):
        assert "page 1 of 3" in request.text
        assert "orders are missing" in request.text
        return insight("Read every page of a listing.")

    options = {"agent": agent, "metric": ran_clean, "model": pupil(reflector=reflector)}
    assert project.adapt("Count the orders", **options).score == 0
    assert project.adapt("Count the orders", **options).score == 1
    assert rules_of(project) == {"Read every page of a listing."}


def test_online_learning_answers_first_then_keeps_the_example_the_rule_and_the_credit(project):
    project.train(rows(8), learn="examples", model=pupil())
    first = project.adapt("A crate of apples, order 1", "north", model=pupil())
    second = project.adapt("A crate of apples, order 2", "north", model=pupil())

    assert (first.text, first.score, second.text, second.score) == ("west", 0, "north", 1)
    assert (first.usage.calls, second.usage.calls) == (2, 1)
    example, learned, _ = project.lessons()[8:]
    assert (learned.content, learned.episodes, learned.proven) == (rule("apples"), (first.episode,), False)
    assert (learned.credit.helpful, learned.credit.harmful, example.answer) == (1, 0, "north")


def test_a_blank_right_answer_makes_no_example(project):
    project.adapt("A crate of drums", " ", metric=lambda output, expected: 1, model=pupil())
    assert project.lessons() == []


def test_every_prompt_stays_in_budget_with_five_thousand_lessons(tmp_path):
    wrong = rule("apples", "south")
    filler = [f"When ledger {number} is audited, stamp page {number % 97} twice." for number in range(4999)]
    (file := tmp_path / "big.json").write_text(json.dumps([*filler[:2500], wrong, *filler[2500:]]))
    model = pupil()
    with Project.open("big", model=model, rule_tokens=800) as project:
        assert project.import_file(file).added == 5000
        answered = project.ask("The input is about a crate of apples")
        project.adapt("A crate of apples: what is the input about?", "north")
        assert project.ask("The input is about a crate of apples").text == "north"

    assert answered.text == "south"
    assert answered.omitted_rules == 5000 - len(answered.lessons) > 4900
    for role in ("generator", "reflector", "curator"):
        assert wrong in asked(model, role)[0].text
        assert all(estimate_tokens(request.text) <= 800 + 350 for request in asked(model, role))
