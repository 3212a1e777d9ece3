import pytest

from treesim.alignment.aligner import align_sentences
from treesim.alignment.similarity import load_paraphrases
from treesim.differences.finder import find_differences
from treesim.differences.shades import find_shades
from treesim.text.parsing.parser import Parser


def shades(first, second):
    sentences = Parser(pipeline="small").parse([first, second])
    alignment = align_sentences(*sentences, load_paraphrases("vectors", "small"))
    return find_shades(alignment, find_differences(alignment))


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        ("The shop is open.", "The shop was open.", 'different tenses: "is" against "was"'),
        (
            "She has sold the car.",
            "She will sell the car.",
            'different tenses: "has sold" against "will sell"',
        ),
        (
            "They built a bridge.",
            "They hope to build a bridge.",
            'a plan and a fact: "built" against "hope to build"',
        ),
        (
            "Cut the dose by 5 mg.",
            "Cut the dose to 5 mg.",
            'different small words: "by 5 mg" against "to 5 mg"',
        ),
        (
            "He missed the bus.",
            "He nearly missed the bus.",
            '"nearly" is only in the second sentence',
        ),
    ],
)
def test_a_shade_is_named_whichever_text_comes_first(first, second, reason):
    (found,) = shades(first, second)
    assert found.description == reason
    assert shades(second, first) == [found.mirrored()]


@pytest.mark.parametrize(
    "pair",
    [
        ("She sold the car.", "She has sold the car."),
        ("She will sell the car.", "She is going to sell the car."),
        ("They hope to build a bridge.", "They want to build a bridge."),
        ("He almost missed the bus.", "He nearly missed the bus."),
        ("It is open until Friday.", "It is open till Friday."),
        ("She sold the car.", "She will not sell the car."),  # the negation has that verb
        ("", "It was open."),
    ],
)
def test_other_ways_to_say_it_are_no_shade(pair):
    assert shades(*pair) == []


def test_shall_states_a_rule_unless_the_speaker_does_it():
    assert not shades("The tenant shall pay the rent.", "The tenant pays the rent.")
    assert shades("The tenant shall pay the rent.", "The tenant paid the rent.")
    assert shades("We shall pay the rent.", "We pay the rent.")
