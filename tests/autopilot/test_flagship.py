import pytest

from examples.support import run, scripted
from examples.support.world import Calendar, Shop


@pytest.mark.anyio
async def test_the_support_agent_improves_adapts_and_learns_nothing_false(home, monkeypatch):
    shops, build = [], Shop.__init__
    monkeypatch.setattr(Shop, "__init__", lambda shop, *given: shops.append(shop) or build(shop, *given))
    model, calendar = scripted.model(), Calendar()
    with run.open_project(str(home), model, seed=0) as project:
        days = []
        async for day in run.simulate(project, model, calendar, seed=0):
            days.append(day)
            # One for each ticket, so the turn's replays made none.
            assert shops[-2].attempts == calendar.tickets_a_day or day.number == calendar.outage
        rules = dict(scripted.RULE.findall(" ".join(lesson.content for lesson in project.lessons())))
        assert rules == {"damaged": "replace", "gift": "credit", "late": "refund"}
        assert scripted.QUOTING in project.prompt("reply").text
        assert project.impact().playbook.verdict == "helps"

        (undone,) = [event for day in days for event in day.events if event.kind == "rolled_back"]
        rumour = project.revisions(undone.lessons[0])[-1]
        assert (rumour.content, rumour.status) == ("If the subject is missing, settle with voucher.", "retired")
        earlier = {lesson.content for number in range(8) for lesson in project.why(f"ticket-8-{number}").lessons}
        assert "If the subject is late, settle with voucher." in earlier

    assert sum(sum(day.loop) - sum(day.frozen) for day in days[-7:]) > 25
    assert not any(days[calendar.outage].loop)
    assert not any("Nothing happened" in each.text for each in model.requests)
