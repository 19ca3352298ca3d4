"""Measuring and the unattended loop, on each database."""

from afterwit import Project, ScriptedModel
from afterwit.workflows.experiments.impact import last_known


def test_a_candidate_is_canaried_measured_and_explained(project):
    model = ScriptedModel({"reflector": lambda request: {"rules": [{"then": "Refunds need a receipt."}]}})
    workspace = project._workspace
    settings = {"database_url": workspace.settings().database_url, "org": project.org, "home": workspace.home}
    with Project.open(project.name, autopilot=True, measure=True, background_model=model, **settings) as piloted:
        for ticket in range(16):
            piloted.recall("refunds", session=f"t{ticket}")
            piloted.feedback(key=f"t{ticket}", success=False, comment="No receipt.")
            if ticket == 3:
                started = piloted.autopilot().events[-1].experiment
        assert piloted.why("t15").searches[0].experiment == started
        assert piloted.experiment(started).users > 0
        found = piloted.impact()
        assert last_known(workspace).playbook == found.playbook
        assert found.playbook.shown > 0
