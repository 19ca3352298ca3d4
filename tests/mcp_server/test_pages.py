import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterwit import NotFoundError
from afterwit.mcp.pages import KEPT_REPLIES, Pages, fits

long_texts = st.builds(lambda text, times: text * times, st.text(max_size=6), st.sampled_from([1, 40, 3_000]))


def read(reply):
    pages = Pages()
    texts = [pages.first(reply)]
    while cursor := json.loads(texts[-1]).get("next_cursor"):
        texts.append(pages.at(cursor))
    assert all(map(fits, texts))
    return [json.loads(text) for text in texts]


@given(st.lists(long_texts, max_size=8))
def test_items_of_any_size_fit_and_nothing_is_lost(texts):
    pages = read({"count": len(texts), "items": [{"id": number, "text": text} for number, text in enumerate(texts)]})
    found = [""] * len(texts)
    for item in (item for page in pages for item in page["items"]):
        found[item["id"]] += item["text"]
    assert found == texts


@given(
    st.dictionaries(
        long_texts, long_texts | st.lists(st.dictionaries(long_texts, long_texts, max_size=2), max_size=2), max_size=3
    )
)
def test_a_reply_of_any_shape_fits(reply):
    pages = read(reply)
    if "json" in pages[0] and "json" not in reply:
        assert json.loads("".join(page["json"] for page in pages)) == reply


def test_old_replies_are_forgotten():
    pages = Pages()
    cursors = [json.loads(pages.first({"text": "x" * 9_000}))["next_cursor"] for _ in range(KEPT_REPLIES + 1)]
    assert pages.at(cursors[1]) == pages.at(cursors[1])
    with pytest.raises(NotFoundError):
        pages.at(cursors[0])
