from afterwit.core import ids
from afterwit.store import feedback, jobs
from afterwit.store.schema import episodes
from afterwit.workflows.experiments.trials import shifted
from afterwit.workflows.memory import retention
from tests.memory.scenes import counters, files_holding, practise, teaching


def age(workspace, days):
    """Backdates the episodes of today."""
    with workspace.write_with_spool() as tx:
        today = episodes.c.created_at > shifted(ids.now(), days=-1)
        tx.update(episodes, today, created_at=shifted(ids.now(), days=-days))


def episode_count(workspace):
    with workspace.store.read() as tx:
        return len(tx.rows(tx.select(episodes)))


def test_lessons_and_credit_outlive_their_episodes_and_a_recount(site, new_database, monkeypatch):
    monkeypatch.setattr(retention, "BATCH", 2)
    here = site(database_url=new_database(), episode_days=30)
    shop, workspaces = here.project(), [here.workspace(), here.workspace("other")]
    lesson = shop.add("Retry uploads on 503.")
    practise(shop, "retry uploads", lesson, 5)
    practise(shop, "retry uploads", lesson, success=False)
    here.report(2, "other")
    with here.workspace().store.write() as tx:
        jobs.save(tx, jobs.Job(kind="bootstrap lesson", key="k", status="done", created_at="2001"))
    for workspace in workspaces:
        age(workspace, 31)
    practise(shop, "retry uploads", lesson)
    age(here.workspace(), 30)
    earned = counters(shop, lesson)
    assert here.take("retention").problem is None
    assert (list(map(episode_count, workspaces)), counters(shop, lesson)) == ([1, 2], earned)
    with here.workspace().store.write() as tx:
        feedback.recount(tx)
        assert len(jobs.of_kind(tx, "bootstrap lesson", "done")) == 1
    assert counters(shop, lesson) == earned


def test_the_episodes_of_an_open_experiment_stay_until_it_ends(site):
    here = site()
    desk = here.project()
    desk.create_prompt("desk", "Old")
    desk.edit_prompt("desk", "New")
    trial = desk.start_experiment("desk", candidate=2, canary_weight=50)
    served = [desk.resolve("desk", user=str(n)) for n in range(6)]
    age(here.workspace(), 5)
    assert sum(retention.prune(here.workspace(), 1)) == 0
    desk.feedback(served[0].id, success=True)
    ended = desk.conclude_experiment(trial.id)
    assert sum(retention.prune(here.workspace(), 1)) == 6
    assert desk.experiment(trial.id) == ended


def test_erasing_a_user_still_reaches_what_their_expired_episode_taught(site):
    here = site(background_model=teaching("Offer a voucher."))
    shop = here.project()
    shop.learn("My parcel is late", success=False, user="ann", reflect=False)
    here.take("reflect")
    age(here.workspace(), 40)
    assert sum(retention.prune(here.workspace(), 30)) == 1
    assert len(shop.waiting()) == 1
    shop.erase(user="ann")
    assert shop.lessons(status=None) == []


def test_pruning_needs_no_server_and_takes_the_text_away(cli, home, site, monkeypatch):
    monkeypatch.setenv("AFTERWIT_PROJECT", "shop")
    cli("add", "Retry uploads on 503.")
    cli("learn", "--task", "Upload the quokka", "--success")
    cli("search", "retry the quokka uploads")
    here = site(home)
    age(here.workspace(org="local"), 40)
    here.tenants.close()
    assert "episode_days" in cli("prune").err
    cli("tune", "--episode-days", "30")
    assert files_holding(home, "quokka")
    assert cli.json("prune") == {"deleted": 2}
    assert files_holding(home, "quokka") == []
