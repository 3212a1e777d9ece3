import pytest

from treesim.rtm.tokens import tokenise


@pytest.mark.parametrize("number", ["7", "-3.5%", "1,200.50", "10:30", "%40", "٣٫٥", "١٢٠٪"])
def test_a_numeric_expression_becomes_one_label(number):
    assert tokenise(f"up {number} now.", "en") == ["up", "<num>", "now", "."]


def test_a_code_is_a_word_and_a_range_has_a_dash():
    assert tokenise("B2 3-4", "en") == ["b2", "<num>", "-", "<num>"]


def test_turkish_keeps_its_two_letters_i_apart():
    assert tokenise("ISPARTA İzmir ılık", "tr") == ["ısparta", "izmir", "ılık"]
    assert tokenise("ISPARTA I\u0307zmir", "en") == ["isparta", "izmir"]


def test_arabic_reads_the_same_with_or_without_its_optional_marks():
    assert tokenise("أَكَلَ الوَلَـــدُ، تُفَّاحَةً", "ar") == tokenise("اكل الولد، تفاحه", "ar")
    assert tokenise("اكل والولد،", "ar") == ["اكل", "وال", "ولد", "،"]


def test_a_prefix_cuts_words_but_not_the_label():
    assert tokenise("Niños jugando 12", "es", prefix=4) == ["niño", "juga", "<num>"]
