"""Prompts, experiments and the optimiser's log, on each database."""

from benchmarks.optimization.peer import scripted
from benchmarks.optimization.task import START, Task


def test_a_prompt_is_optimised_tried_promoted_and_a_user_erased(project):
    task = Task(1)
    project.create_prompt("route", START)
    options = {"deploy": "canary", "canary_weight": 50, "min_sample_size": 10, "max_iterations": 1}
    report = project.optimize("route", task.rows(200), model=scripted(task), **options)
    assert project.attempts("route") == report.attempts
    for user in range(70):
        resolved = project.resolve("route", user=str(user), key=f"ticket {user}")
        project.feedback(key=f"ticket {user}", success=resolved.version == 2)
    assert (project.experiment(report.experiment).status, project.prompt("route").number) == ("promoted", 2)
    assert project.erase(user="0").episodes == 1
    assert sum(item.count for item in project.prompt_scores("route")) == 69
    assert project.plan_experiment("route").daily_users == 69
    assert project.plan_experiment().daily_users is None
