from hypothesis import given
from hypothesis import strategies as st

from afterwit.web.differences import MOST_COMPARED, compared

TEXTS = st.text("ab \n", max_size=30)


def marked(pieces):
    return [text for text, changed in pieces if changed]


@given(TEXTS, TEXTS)
def test_both_texts_are_shown_whole_and_some_piece_is_marked_if_they_differ(old, new):
    before, after = compared(old, new)
    assert ["".join(text for text, _ in side) for side in (before, after)] == [old, new]
    assert marked(before + after) or old.split() == new.split()
    assert not marked(compared(old, old)[0])


def test_words_that_are_added_at_an_end_are_all_that_is_marked():
    assert list(map(marked, compared("Be brief.", "Well. Be brief. Say yes."))) == [[], ["Well.", "Say yes."]]


def test_a_long_text_is_marked_by_word_for_one_edit_and_by_line_for_edits_far_apart():
    filler = "".join(f"Line {number} stays.\n" for number in range(MOST_COMPARED))
    assert marked(compared(f"{filler}Be brief.\n{filler}", f"{filler}Be kind.\n{filler}")[1]) == ["kind."]
    assert marked(compared(f"One a\n{filler}Two b", f"Three a\n{filler}Four b")[1]) == ["Three a\n", "Four"]
