"""Constraining a local model to choices, and the odds read from one decoded path."""

import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterwit.models.grammar import Step, odds, one_of


def step(token, **chances):
    return Step(token, {name.replace("END", ""): math.log(chance) for name, chance in chances.items()})


@given(st.lists(st.text(min_size=1, max_size=5), min_size=1, max_size=4), st.text(max_size=5))
def test_the_pattern_matches_the_choices_and_nothing_else(choices, other):
    pattern = re.sub(r"\\x\{(\w+)\}", lambda match: f"\\U{match[1]:0>8}", one_of(choices))  # Rust's escape, as Python's
    for text in (*choices, other):
        assert bool(re.fullmatch(pattern, text)) == (text in choices)


def test_a_choice_is_priced_where_it_leaves_the_path_and_other_tokens_do_not_count():
    path = [step("card", card=0.3, top=0.1, the=0.6), step("_lost", _lost=0.2, END=0.1)]
    found = odds(["card_lost", "card", "top_up", "top_down"], path)
    assert found == pytest.approx({"card_lost": 0.5, "card": 0.25, "top_up": 0.125, "top_down": 0.125})


def test_a_token_that_is_part_of_a_character_leaves_the_choices_even():
    assert odds(["是", "否"], [Step("\ufffd", {"\ufffd": 0.0})]) == {"是": 0.5, "否": 0.5}


words = st.text("abc", min_size=1, max_size=4)


@given(st.lists(words, min_size=1, max_size=6, unique=True), st.data())
def test_the_odds_are_a_distribution_over_all_the_choices(choices, data):
    likeliest = st.dictionaries(st.text("abc", max_size=2), st.floats(-800, 0), max_size=4)
    path = [Step(token, data.draw(likeliest)) for token in (*choices[0], "")]

    found = odds(choices, path)

    assert set(found) == set(choices)
    assert sum(found.values()) == pytest.approx(1)
    assert min(found.values()) > 0
