import pytest

from treesim.alignment.dependencies import collapse
from treesim.text.parsing.parser import Parser


@pytest.mark.parametrize(
    ("text", "edge"),
    [
        ("The cat sat on the mat.", "sat prep_on mat"),
        ("The cat sat on the mat.", "on pobj mat"),
        ("The mouse was eaten by a cat.", "eaten agent cat"),
        ("She gave him a book.", "gave iobj him"),
        ("She gave a book to him.", "gave prep_to him"),
        ("My dog food is gone.", "food pos My"),
        ("I met a man who sings.", "man rcmod sings"),
        ("He has a plan to win.", "plan infmod win"),
        ("He went home to sleep.", "went purpcl sleep"),
        ("She left yesterday.", "left tmod yesterday"),
        ("I want tea or coffee.", "tea conj_or coffee"),
        ("The sky is blue.", "blue nsubj sky"),
        ("The sky is blue.", "blue cop is"),
        ("Ann wants to leave.", "leave xsubj Ann"),
    ],
)
def test_collapsed_edges(text, edge):
    (sentence,) = Parser().parse([text])
    words = sentence.words
    assert edge in {f"{words[a]} {label} {words[b]}" for a, b, label in collapse(sentence)}
