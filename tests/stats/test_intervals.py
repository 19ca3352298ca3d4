import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterwit.core.errors import InputError
from afterwit.stats import estimate, estimate_gain


@pytest.mark.parametrize(("right", "count", "low", "high"), [(8, 10, 0.4902, 0.9433), (0, 20, 0, 0.1611)])
def test_right_or_wrong_scores_get_the_wilson_interval(right, count, low, high):
    result = estimate([1] * right + [0] * (count - right))
    assert (result.mean, result.count) == (right / count, count)
    assert (result.low, result.high) == pytest.approx((low, high), abs=1e-4)


@pytest.mark.parametrize("count", [5, 30, 100])
@pytest.mark.parametrize(
    ("draw", "mean"),
    [(lambda rng: rng.random(), 0.5), (lambda rng: 0.9 * (rng.random() < 0.9), 0.81)],
)
def test_simulated_fractional_scores_are_covered(draw, mean, count):
    rng = random.Random(count)
    results = [estimate(draw(rng) for _ in range(count)) for _ in range(500)]
    assert sum(result.low <= mean <= result.high for result in results) >= 0.93 * 500


@pytest.mark.parametrize("count", [10, 100])
def test_a_simulated_gain_is_covered(count):
    rng = random.Random(count)
    samples = (rng.choices([(1, 0), (0, 1), (1, 1)], [15, 5, 80], k=count) for _ in range(500))
    results = [estimate_gain(*zip(*pairs, strict=True)) for pairs in samples]
    assert sum(result.low <= 0.1 <= result.high for result in results) >= 0.93 * 500


def test_pairing_narrows_the_interval():
    baseline = [0] * 50 + [1] * 50
    paired = estimate_gain([1] * 10 + baseline[10:], baseline)
    shuffled = estimate_gain([1] * 60 + [0] * 40, baseline)
    assert paired.mean == shuffled.mean == 0.1
    assert shuffled.low < 0 < paired.low


@given(st.lists(st.tuples(st.floats(0, 1), st.floats(0, 1)), min_size=1))
def test_an_interval_has_width_holds_its_mean_and_stays_in_range(pairs):
    candidate, baseline = zip(*pairs, strict=True)
    for result, lowest in ((estimate(candidate), 0), (estimate_gain(candidate, baseline), -1)):
        assert lowest <= result.low <= result.mean <= result.high <= 1
        assert result.low < result.high


def test_missing_unpaired_and_bad_scores_are_refused():
    with pytest.raises(InputError, match="no scores"):
        estimate([])
    with pytest.raises(InputError, match="pairs"):
        estimate_gain([1, 0], [1])
    with pytest.raises(InputError, match="from 0 to 1"):
        estimate([2])
