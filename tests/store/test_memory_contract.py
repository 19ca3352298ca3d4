"""The feedback loop and erasing, on each database."""

from tests.memory.scenes import counters, practise, teaching


def test_a_session_is_credited_learned_from_and_erased(project):
    rule = project.add("Retry uploads at 100% of the usual rate.")
    project.recall("retry uploads", session="s", user="ada")
    project.recall("invoices", session="s")
    project.learn("Upload", success=True, applied=[rule.id], session="s", model=teaching("Number invoices."))
    project.learn("Quote", success=True, output=rule.content, steps=[rule.content])
    project.approve([item.id for item in project.waiting()])  # an end user's text is not trusted
    assert (counters(project, rule), len(project.search("number invoices"))) == ({"n_warm_pos": 1}, 1)

    assert project.erase(user="ada").episodes == 2
    assert (counters(project, rule), project.search("number invoices")) == ({}, [])
    assert practise(project, "retry uploads", rule, 12, success=False)[-1].retired

    project.erase(lesson=rule.id)
    model = teaching()
    project.learn_pending(model=model)
    assert "Output: [erased]" in model.requests[0].messages[0].content
