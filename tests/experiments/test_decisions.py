"""Small seeded simulations. The benchmark runs the same ones at full size."""

from dataclasses import replace
from random import Random
from statistics import median

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterwit.experiments import Canary, Metric, Plan
from afterwit.experiments.outlook import outlook
from afterwit.stats import PairedTest
from afterwit.stats.aggregates import Aggregate, compare
from afterwit.stats.canary import Draw, payoff
from benchmarks.optimization.decisions import FIXED_WEIGHT, Traffic, canary, whole_run

EVEN = Plan(canary_weight=50, improvement_threshold=0, min_sample_size=1)
share = st.floats(0, 1)


@given(st.floats(0.01, 0.99), st.floats(0.05, 0.95), share, share)
def test_a_bet_is_fair_when_the_gain_equals_the_margin(p, centre, old, new):
    mean = p * payoff(Draw(True, p, centre), new, new - old) + (1 - p) * payoff(Draw(False, p, centre), old, new - old)
    assert mean == pytest.approx(0, abs=1e-9)


def test_noise_is_seldom_a_win_and_a_real_gain_is():
    assert sum(canary(seed, EVEN, Traffic(episodes=100))[0] == "better" for seed in range(500)) <= 25
    assert sum(canary(seed, EVEN, Traffic(gain=0.15, episodes=1500))[0] == "better" for seed in range(20)) >= 19


@pytest.mark.parametrize(
    "traffic",
    [Traffic(episodes=400, delay=150, slow_failures=True, window=200), Traffic(episodes=400, returning=0.8)],
    ids=["late bad news", "regulars"],
)
def test_awkward_traffic_does_not_make_a_winner(traffic):
    assert sum(canary(seed, EVEN, traffic)[0] == "better" for seed in range(60)) <= 3


def test_a_candidate_that_leads_gets_more_users_and_noise_is_still_seldom_a_win():
    plan = replace(EVEN, weight_when_ahead=75)
    for better, expected in ((True, 0.75), (False, 0.5)):
        test = Canary(plan)
        for user in map(str, range(12)):
            unit = test.assign(0, user)
            test.observe(unit, "outcome", user, float(unit.treated == better))
        assert test.share == expected
    assert sum(canary(seed, plan, Traffic(episodes=200))[0] == "better" for seed in range(300)) <= 15


def test_a_large_loss_in_a_small_canary_is_caught_soon():
    results = [canary(seed, FIXED_WEIGHT, Traffic(gain=-0.2, episodes=6000)) for seed in range(41)]
    assert {verdict for verdict, _ in results} == {"worse"}
    assert median(episodes for _, episodes in results) <= 850


def test_a_whole_search_among_equal_prompts_seldom_promotes():
    assert sum(whole_run(seed, 0)[0] == "better" for seed in range(20)) <= 1


def test_a_revision_leaves_the_evidence_as_if_it_had_been_said_at_first():
    revised, direct = Canary(EVEN), Canary(EVEN)
    for test, scores in ((revised, (1, None, 0.25)), (direct, (0.25,))):
        unit = test.assign(0, "ada")
        for score in scores:
            test.observe(unit, "outcome", "first", score)
        test.observe(unit, "outcome", "second", 1)
    for name, values in direct.state()["tests"]["outcome"].items():
        assert revised.state()["tests"]["outcome"][name] == pytest.approx(values)


@pytest.mark.parametrize(("missing", "verdict"), [(None, "invalid"), (0, "worse")])
def test_users_who_fall_silent_in_one_arm_are_noticed(missing, verdict):
    test = Canary(Plan(canary_weight=50, missing=missing))
    for user in range(300):
        unit = test.assign(0, str(user))
        if not unit.treated or user % 4 == 0:
            test.observe(unit, "outcome", "e", 1)
        test.close(unit)
    assert test.finding().verdict == verdict


def test_a_margin_holds_back_a_small_gain():
    plain, strict = PairedTest(), PairedTest(margin=0.1)
    for _ in range(500):
        for test in (plain, strict):
            test.add(candidate=0.55, baseline=0.5)
    assert (plain.verdict, strict.verdict) == ("better", "undecided")


def test_means_alone_can_be_watched_without_false_wins():
    def wins(seed, gain):
        draw, old, new = Random(seed), 0, 0
        for n in range(1, 500):
            old, new = old + (draw.random() < 0.5), new + (draw.random() < 0.5 + gain)
            if compare(Aggregate(n, new / n), Aggregate(n, old / n), alpha=0.05) == "better":
                return True
        return False

    assert sum(wins(seed, 0) for seed in range(100)) <= 5
    assert all(wins(seed, 0.25) for seed in range(20))


def test_lower_latency_scores_higher():
    latency = Metric("latency", 0, 1000, "minimize")
    assert [latency.score(value) for value in (0, 250, 5000)] == [1, 0.75, 0]


def test_the_estimate_is_near_the_simulated_length_and_warns_of_thin_traffic():
    simulated = median(canary(seed, Plan(), Traffic(gain=0.1, episodes=8000))[1] for seed in range(9))
    expected = outlook(Plan(), 0.1, 0.7, 20)
    assert simulated / 1.5 < expected.users < simulated * 1.5
    assert "probably end undecided" in str(expected)
