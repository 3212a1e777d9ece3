import re

from hypothesis import given
from hypothesis import strategies as st

from treesim.text.edited import EditedText, Splice, token_spans

SPLICES = st.lists(st.tuples(st.integers(0, 25), st.integers(1, 4), st.text("xy", max_size=3)))


@given(st.lists(SPLICES, max_size=3))
def test_each_character_is_traced_as_a_list_of_origins_traces_it(rounds):
    text = EditedText("abcdefghijklmnopqrstuvwxyz0123")
    origins = [(at, at + 1) for at in range(30)]
    for splices in rounds:
        wanted = [Splice(a, a + n, new) for a, n, new in splices if a + n <= len(text.text)]
        edited = text.spliced(wanted)
        for start, stop, new in reversed(edited.splices if edited is not text else ()):
            origins[start:stop] = [(origins[start][0], origins[stop - 1][1])] * len(new)
        text = edited
    assert [text.source(at, at + 1) for at in range(len(text.text))] == origins
    assert text.typed == "abcdefghijklmnopqrstuvwxyz0123"


def test_stretches_keep_their_origin():
    text = EditedText("One.  Two.  Three.").replaced(re.compile("  "), " ").only([(0, 4), (10, 16)])
    assert text.text == "One. Three."
    assert text.source(5, 10) == (12, 17)


def test_a_token_that_is_not_in_the_text_has_no_span():
    assert token_spans("a b a", ["a", "c", "a"]) == [(0, 1), None, (4, 5)]
