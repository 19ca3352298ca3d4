"""The error rates here come from seeded simulations."""

import math
import random
import statistics

import pytest

from afterwit.core.errors import InputError
from afterwit.stats import PairedTest, Wealth


def run(draw, limit):
    test = PairedTest()
    while test.verdict == "undecided" and test.pairs < limit:
        candidate, baseline = draw()
        test.add(candidate=candidate, baseline=baseline)
    return test


def discordant(rng, wins, losses):
    def draw():
        chance = rng.random()
        return (1, 0) if chance < wins else (0, 1) if chance < wins + losses else (1, 1)

    return draw


def independent(rng, candidate, baseline):
    return lambda: (rng.random() < candidate, rng.random() < baseline)


def skewed(rng):
    """Equal means, from many small wins and a few large losses."""
    return lambda: (1.0 if rng.random() < 0.9 else 0.0, 0.9)


@pytest.mark.parametrize(
    ("arms", "limit"),
    [
        (lambda rng: discordant(rng, 0.1, 0.1), 500),
        (lambda rng: independent(rng, 0.7, 0.7), 300),
        (skewed, 150),
    ],
)
def test_noise_is_rarely_a_verdict_although_every_pair_is_looked_at(arms, limit):
    draw = arms(random.Random(1))
    verdicts = [run(draw, limit).verdict for _ in range(500)]
    assert verdicts.count("better") <= 25
    assert verdicts.count("worse") <= 25


def test_a_ten_point_gain_is_found_in_a_median_of_130_pairs():
    draw = discordant(random.Random(2), 0.15, 0.05)
    tests = [run(draw, 2000) for _ in range(400)]
    assert statistics.median(test.pairs for test in tests) <= 130
    assert sum(test.verdict == "better" for test in tests) >= 395


def test_a_real_gain_between_independent_arms_is_found_in_the_end():
    draw = independent(random.Random(3), 0.85, 0.7)
    assert sum(run(draw, 1000).verdict == "better" for _ in range(100)) >= 98


@pytest.mark.parametrize(("pair", "verdict"), [((1, 0), "better"), ((0, 1), "worse")])
def test_six_in_a_row_decide(pair, verdict):
    test = run(lambda: pair, 100)
    assert (test.verdict, test.pairs) == (verdict, 6)


def test_a_decision_sticks_while_the_figures_move_on():
    test = run(lambda: (1, 0), 100)
    for _ in range(18):
        test.add(candidate=0, baseline=1)
    assert (test.verdict, test.pairs, test.mean_gain) == ("better", 24, -0.5)
    assert test.evidence < 1


def test_ties_are_no_evidence():
    test = run(lambda: (0.4, 0.4), 50)
    assert (test.verdict, test.mean_gain, test.evidence) == ("undecided", 0, 1)


@pytest.mark.parametrize("score", [math.nan, math.inf, -0.1, 1.1, None, "1"])
def test_a_bad_score_is_refused_and_not_counted(score):
    test = PairedTest()
    with pytest.raises(InputError, match="from 0 to 1"):
        test.add(candidate=1, baseline=score)
    assert (test.pairs, test.mean_gain) == (0, 0)


@pytest.mark.parametrize("alpha", [0, 1, math.nan])
def test_a_bad_alpha_is_refused(alpha):
    with pytest.raises(InputError, match="alpha"):
        PairedTest(alpha=alpha)


def test_wealth_is_the_mean_over_stakes_and_stays_finite():
    wealth = Wealth([0.2, 0.5])
    wealth.bet(2)
    wealth.bet(-1)
    assert wealth.value == pytest.approx((1.4 * 0.8 + 2 * 0.5) / 2)
    for _ in range(5000):
        wealth.bet(1)
    assert math.isfinite(wealth.value)


def test_a_bet_that_could_lose_everything_is_refused():
    with pytest.raises(InputError, match="payoff"):
        Wealth().bet(-1.5)
    with pytest.raises(InputError, match="stake"):
        Wealth([1.0])
