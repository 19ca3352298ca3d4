import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import pytest

from afterwit.core.scope import Scope
from afterwit.kernel.quotas import Account
from afterwit.workflows.daily import DAY, DailyBudget, DailyBudgetError, Today
from afterwit.workflows.tenants import Tenants
from tests.memory.scenes import NOTHING, teacher


def reserve_all(home, url, start, granted):
    tenants = Tenants(home, {"database_url": url, "daily_tokens": 3_000})
    budget = DailyBudget(tenants.workspace(Scope("acme", "shop")), tenants.settings)
    start.wait()
    for _ in range(20):
        try:
            budget.reserve(100, 0)
        except DailyBudgetError:
            continue
        with granted.get_lock():
            granted.value += 1


def test_processes_that_race_share_one_budget(tmp_path, new_database, processes):
    start, granted, url = processes.Barrier(3), processes.Value("i"), new_database()
    racers = [processes.Process(target=reserve_all, args=(tmp_path, url, start, granted)) for _ in range(3)]
    for racer in racers:
        racer.start()
    for racer in racers:
        racer.join()
    assert ([racer.exitcode for racer in racers], granted.value) == ([0, 0, 0], 30)


def test_a_refusal_charges_nothing_and_each_day_and_project_starts_afresh(site):
    here, now = site(daily_tokens=1_000, daily_cost=0.5), [time.time()]
    budget = DailyBudget(here.workspace(), here.tenants.settings, lambda: now[0])
    budget.reserve(600, 0.4)
    budget.adjust(-100, -0.1)
    for tokens, cost, setting in ((501, 0, "daily_tokens"), (1, 0.21, "daily_cost")):
        with pytest.raises(DailyBudgetError, match=setting):
            budget.reserve(tokens, cost)
    assert budget.spent() == Today(500, 0.3)
    DailyBudget(here.workspace("other"), here.tenants.settings).reserve(1_000, 0.5)
    now[0] += DAY
    budget.reserve(1_000, 0.5)
    assert budget.spent() == Today(1_000, 0.5)


def test_the_cap_survives_a_restart_and_requests_do_not_grow_with_the_queue(site):
    model = teacher(lambda request: NOTHING)
    settings = {"background_model": model, "daily_tokens": 12_000, "concurrency": 1}
    first = site(**settings)
    first.project().learn("A huge one", success=False, output="word " * 200_000, reflect=False)
    first.report(199)
    first.take("reflect")
    calls, again = len(model.requests), site(**settings)
    assert "budget is spent" in again.take("reflect").problem
    assert (len(model.requests), set(again.reflections())) == (calls, {"done", "pending"})
    assert again.project().usage().total.tokens <= 12_000
    assert max(len(request.text) for request in model.requests) < 4_000


def test_an_orgs_projects_race_for_its_budget_and_leave_another_orgs_alone(site, new_database):
    here = site(database_url=new_database(), daily_tokens=100)
    budgets = [DailyBudget(here.workspace(f"shop{n}"), here.tenants.settings) for n in range(14)]

    def refusal(budget):
        with suppress(DailyBudgetError):
            budget.reserve(100, 0.5)
        return budget.refusal and budget.refusal.setting

    with ThreadPoolExecutor(14) as pool:
        assert Counter(pool.map(refusal, budgets)) == {None: 10, "org_daily_tokens": 4}
    poor = replace(here.tenants.settings, org_daily_cost=0.7)
    assert [refusal(DailyBudget(here.workspace(name, "rival"), poor)) for name in "ab"] == [None, "org_daily_cost"]


def test_a_tools_quota_cannot_refund_the_budget(site):
    here = site()
    budget = DailyBudget(here.workspace(), here.tenants.settings)
    budget.reserve(100, 0)
    here.project().quotas.refund(Account("unattended", "tokens", (time.time() // DAY + 1) * DAY), 100)
    assert budget.spent().tokens == 100
