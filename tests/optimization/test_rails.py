import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterwit.experiments import Metric
from afterwit.optimization import rails
from afterwit.optimization.config import Config
from afterwit.optimization.evidence import Observation, Sample, summary
from afterwit.optimization.merging import merge

PROMPT = 'Help {{name}} with their order, and reply as {"a":{}}. Never issue refunds. Keep the answer short and kind.'
SEEN = Observation(prompt=PROMPT, locked=("Never issue refunds.",), failures=[Sample("Where is my blue kettle?")])


@pytest.mark.parametrize(
    ("text", "rail"),
    [
        (PROMPT, "changed"),
        (PROMPT.replace("Never", "Always"), "locks_kept"),
        (PROMPT.replace("{{name}}", "them"), "same_variables"),
        (PROMPT.replace("{{name}}", "{name}"), "same_variables"),
        (PROMPT + " Use {{ order.id }}.", "same_variables"),
        (PROMPT[:-13], "complete"),
        (PROMPT + " <think>Perhaps", "complete"),
        (PROMPT + ' For "where is my blue kettle", say soon.', "nothing_copied"),
        (PROMPT * 4, "length_reasonable"),
        ("Be brief.", "not_empty"),
        (
            "Write a poem about the sea at night, with four lines that rhyme and a title of one word.",
            "edit_distance_ok",
        ),
        ("0123456789" * 9, "similarity_ok"),
    ],
)
def test_each_rail_refuses(text, rail):
    checked = rails.check(SEEN, text, 1, Config())
    assert not checked.checks[rail]
    assert rails.REASONS[rail] in checked.reason


def test_a_sound_edit_passes_within_the_settings():
    text = PROMPT + " Say when a parcel will arrive."
    assert rails.check(SEEN, text, 10, Config()).safe
    assert not rails.check(SEEN, text, 11, Config()).safe
    assert not rails.check(SEEN, text, 1, Config(max_edit_distance=0.05)).safe


def test_a_merger_takes_both_edits_and_the_first_wins_a_clash():
    assert merge("A a. B b.\nC c.", "A x. B b.\nC c.\nD d.", "A y. B b.\nC z.\nE e.") == "A x. B b.\nC z.\nE e.\nD d."


@given(st.lists(st.text("abc .\n", min_size=1), min_size=2, max_size=2))
def test_merging_in_no_change_keeps_every_word(texts):
    parent, first = texts
    assert merge(parent, first, parent).split() == first.split()


def test_rising_latency_is_a_decline_and_noise_is_no_trend():
    latency = Metric("latency", 0, 1000, "minimize")
    assert summary(latency, [latency.score(ms) for ms in [100] * 20 + [900] * 20])["trend"] == "declining"
    assert summary(Metric(), [0, 1, 1, 1])["trend"] == "stable"
