import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterwit.impact.evidence import Evidence, Series, discoveries
from afterwit.impact.tasks import tasks_of
from afterwit.stats import Wealth
from afterwit.stats.canary import STAKES
from afterwit.store.holdouts import Measured


def drawn(seed, count, base, effect, rate=0.1):
    random = np.random.default_rng(seed)
    rate = np.broadcast_to(rate, count).astype(float)
    shown = random.random(count) >= rate
    score = (random.random(count) < base + effect * shown).astype(float)
    return Series(shown, rate, score, np.zeros(count, bool))


def without(series, missing, *, waiting):
    return Series(series.shown, series.rate, np.where(missing, np.nan, series.score), missing & waiting)


def test_the_arrays_make_the_same_bet_as_wealth():
    series, wealth = drawn(0, 150, 0.4, 0.3), Wealth(STAKES)
    for row, (shown, score) in enumerate(zip(series.shown, series.score, strict=True)):
        wealth.bet((shown - 0.9) * (score - (0.5 + series.score[:row].sum()) / (1 + row)) / 0.9)
    assert Evidence(series).help == pytest.approx(wealth.value)


def test_with_no_effect_repeated_looks_seldom_find_one():
    def alarmed(series):
        looks = (Evidence(series.at(np.arange(count))) for count in range(100, 1_001, 150))
        return np.any([(each.help >= 20, each.harm >= 20) for each in looks], axis=0)

    drift = np.linspace(0.2, 0.9, 1_000)
    assert np.mean([alarmed(drawn(seed, 1_000, drift, 0)) for seed in range(100)], axis=0).max() <= 0.05


def test_the_interval_holds_a_drifting_effect_and_narrows():
    effect = np.linspace(0, 0.4, 4_000)
    for seed in range(10):
        series = drawn(seed, 4_000, 0.3, effect)
        (early_low, early_high), (low, high) = (Evidence(series.at(np.arange(n))).interval(0.05) for n in (400, 4_000))
        assert early_low < effect[:400].mean() < early_high
        assert 0 < low < effect.mean() < high < low + (early_high - early_low) / 2


def test_a_lesson_that_has_gone_stale_is_found_despite_its_past():
    effect = np.where(np.arange(6_000) < 5_000, 0.4, -0.4)
    assert Evidence(drawn(0, 6_000, 0.5, effect)).harm > 1_000


def test_a_change_of_rate_in_a_bad_week_is_no_effect():
    late = np.arange(4_000) >= 2_000
    evidence = Evidence(drawn(1, 4_000, np.where(late, 0.2, 0.9), 0, np.where(late, 0.5, 0.02)))
    assert max(evidence.help, evidence.harm) < 20


def test_bad_news_that_is_late_in_one_arm_proves_nothing():
    series = drawn(2, 3_000, 0.5, 0)
    assert Evidence(without(series, series.shown & (series.score == 0), waiting=True)).help <= Evidence(series).help


def test_failures_that_go_unreported_in_one_arm_prove_nothing():
    runs = (drawn(seed, 5_000, 0.5, 0) for seed in range(100))
    found = [Evidence(without(series, series.shown & (series.score == 0), waiting=False)) for series in runs]
    assert all(evidence.uneven for evidence in found)
    assert np.mean([evidence.help >= 20 for evidence in found]) <= 0.05


def test_scores_that_go_missing_evenly_only_slow_the_answer():
    series = drawn(4, 8_000, 0.4, 0.3)
    evidence = Evidence(without(series, np.random.default_rng(9).random(8_000) < 0.7, waiting=False))
    low, high = evidence.interval(0.05)
    assert not evidence.uneven
    assert 0 < low < 0.3 < high


@given(st.lists(st.floats(0, 1e4), min_size=1, max_size=30))
def test_the_claims_that_pass_are_the_most_that_can_carry_each_other(evalues):
    def carried(count):
        return sum(value * count * 0.05 >= len(evalues) for value in evalues) >= count

    passed = sum(value >= discoveries(evalues, 0.05) * (1 - 1e-12) for value in evalues)
    assert passed == max(count for count in range(len(evalues) + 1) if carried(count))


def search(time, task, session=None, lessons=("a",), score=1.0):
    return Measured(f"{time:05}", task, session, 0.1, False, [(key, 1, False) for key in lessons], score)


def test_a_session_or_a_task_counts_once_for_each_lesson():
    searches = [search(0, "t1", "s"), search(1, "t2", "s", "ab"), search(2, "t3"), search(3, "t3", lessons="ab")]
    tasks = tasks_of(searches, {("a", 1): 1, ("b", 1): 1}, "99999")
    assert [len(series.shown) for series in (tasks.playbook, *tasks.lessons.values())] == [2, 2, 2]


def test_counting_stops_where_recent_scores_are_still_out():
    searches = [search(time, f"t{time}", score=1.0 if time % 2 else None) for time in range(200)]
    tasks = tasks_of(searches, {}, "00100")
    assert (len(tasks.playbook.shown), tasks.deferred, tasks.playbook.waiting.sum()) == (107, 93, 4)
