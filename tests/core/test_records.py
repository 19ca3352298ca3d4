"""Ids, text measures and credit."""

import uuid

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterwit import Case, InputError
from afterwit.core import ids
from afterwit.core.credit import Credit, earned
from afterwit.core.episodes import Feedback
from afterwit.core.scope import Scope
from afterwit.core.text import clip, estimate_tokens
from afterwit.exchange.entries import fitted_id


@given(st.text())
def test_ids_have_their_form_and_follow_from_their_seed(seed):
    assert ids.is_lesson_id(ids.lesson_id(seed))
    assert uuid.UUID(ids.uuid(seed)).version == 4
    assert ids.uuid(seed) == ids.uuid(seed) != ids.uuid()


@given(st.text(min_size=1, max_size=90) | st.text("aİ-", min_size=30, max_size=90))
def test_any_other_tools_id_is_fitted_once(name):
    fitted = fitted_id(name)
    assert ids.is_lesson_id(fitted)
    assert fitted_id(fitted) == fitted


@given(st.text(max_size=200), st.integers(3, 60))
def test_clipped_text_fits_and_short_text_is_left_whole(text, tokens):
    assert estimate_tokens(clip(text, tokens)) <= tokens
    assert clip(text, tokens) == text or estimate_tokens(text) > tokens


def test_a_case_is_known_by_its_input_whatever_its_case_and_spacing():
    assert Case("Caf\u00e9  au lait", "a").id == Case(" cafe\u0301 AU lait", "b").id != Case("Tea").id


def test_scopes_with_the_same_letters_are_different_projects():
    assert Scope("a", "bc").project_id != Scope("ab", "c").project_id


@pytest.mark.parametrize(
    ("feedback", "counters"),
    [
        ([{"score": 1, "applied": ("a",)}], {"a": "n_warm_pos", "b": "n_cold_pos"}),
        ([{"score": 1, "applied": ("a",)}, {"score": 0}], {"a": "n_cold_neg", "b": "n_cold_neg"}),
        ([{"score": 0}, {"key": "reflection", "harmful": ("b",)}], {"a": "n_cold_neg", "b": "n_hot_neg"}),
        ([{"score": None, "applied": ("a",)}], {}),
    ],
)
def test_an_episode_earns_each_lesson_at_most_one_counter(feedback, counters):
    assert earned("ab", [Feedback(episode="e", **fields) for fields in feedback]) == counters


def test_being_shown_is_not_being_helpful():
    credit = Credit(n_cold_pos=10, n_warm_pos=1, n_hot_neg=1)
    assert (credit.helpful, credit.harmful, credit.reward) == (1, 1, 0.7)


@pytest.mark.parametrize("score", [-0.1, 1.1, float("nan")])
def test_a_score_out_of_range_is_refused(score):
    with pytest.raises(InputError, match="from 0 to 1"):
        Feedback(episode="e", score=score)
