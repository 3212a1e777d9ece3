import pytest

from treesim.differences.fallback import changed_words
from treesim.differences.unparsed import flat_alignment


def described(first, second):
    return {each.description for each in changed_words(flat_alignment(first, second), [])}


@pytest.mark.parametrize("step", [1, -1])
def test_words_that_both_texts_have_are_said_to_have_moved(step):
    assert described(*("Ceramic Mug 350ml", "350ml Ceramic Mug")[::step]) == {'"350ml" has moved'}


def test_a_move_hides_no_other_change():
    assert described("big red mug on sale today", "today big blue mug on sale") == {
        '"today" has moved',
        'different words: "red" against "blue"',
    }
