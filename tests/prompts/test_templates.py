import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterwit import InputError
from afterwit.prompts import render, similarity, variables


def test_json_braces_are_text_and_a_value_is_never_read_as_a_template():
    template = 'Reply as {"a":{"b":{}}} about {{item}}, not {item} or {{}}. {{ user.name }}'
    assert variables(template) == ("item", "user.name")
    rendered = render(template, {"item": r"{{other}} \1", "other": "no", "user.name": {"é": 1}})
    assert rendered == r'Reply as {"a":{"b":{}}} about {{other}} \1, not {item} or {{}}. {"é": 1}'


@given(st.text(), st.text())
def test_any_values_arrive_unchanged(first, second):
    assert render("{{a}}|{{{b}}}", {"a": first, "b": second}) == f"{first}|{{{second}}}"


def test_a_missing_value_is_an_error():
    with pytest.raises(InputError, match="needs a value for: name"):
        render("Hello {{name}}", {})


def test_a_long_prompt_with_every_tenth_word_replaced_is_still_alike():
    words = [f"word{number}" for number in range(500)]
    edited = ["other" if place % 10 == 0 else word for place, word in enumerate(words)]
    assert 0.85 < similarity(" ".join(words), " ".join(edited)) < 0.95
