import pytest

from treesim.alignment.aligner import align_sentences
from treesim.alignment.similarity import ListedParaphrases
from treesim.text.parser import Parser


def align(first, second, **paraphrases):
    listed = ListedParaphrases({word: {other} for word, other in paraphrases.items()})
    return align_sentences(*Parser().parse([first, second]), listed)


def test_final_marks_link():
    assert align("Go!", "Leave now.").links == {(1, 2)}


def test_a_shared_run_carries_its_stop_words_only_if_it_has_content():
    assert align("in the park", "in the park").links == {(0, 0), (1, 1), (2, 2)}
    assert align("in the park", "in the house").links == set()


def test_context_chooses_between_repeated_words():
    links = align("red car", "car that he had then was so : car , red").links
    assert links == {(0, 10), (1, 8)}


def test_proportions_count_content_words():
    alignment = align("A big dog barked", "The hound barks", dog="hound")
    assert alignment.proportions() == pytest.approx((2 / 3, 1))
