import numpy as np
import pytest

from treesim.alignment.aligner import align_sentences
from treesim.alignment.similarity import load_paraphrases
from treesim.differences.difference import CONFLICTS
from treesim.differences.edits import minimal_edits
from treesim.differences.finder import find_differences
from treesim.text.parsing.parser import Parser


def edits(text, seed=0):
    return dict(minimal_edits(Parser().parse([text])[0], np.random.default_rng(seed)))


@pytest.mark.parametrize(
    ("text", "kind", "edited"),
    [
        ("The fox chased a goose.", "negation", "The fox did not chase a goose."),
        ("She has been singing.", "negation", "She has not been singing."),
        ("We won't wait.", "negation", "We will wait."),
        ("The fox chased a goose.", "roles", "A goose chased the fox."),
        ("We drove from Lyon to Turin.", "roles", "We drove from Turin to Lyon."),
        ("Wash before lunch.", "antonym", "Wash after lunch."),
        ("All birds sing.", "quantifier", "Some birds sing."),
        ("You must wait.", "modality", "You may wait."),
        ("Ann lost my keys.", "pronoun", "Ann lost your keys."),
        ("Why did the pump stop?", "question", "When did the pump stop?"),
        ("We turned the barn into a shop.", "direction", "We turned a shop into the barn."),
    ],
)
def test_an_edit(text, kind, edited):
    assert edits(text)[kind] == edited


def test_nothing_is_made_where_no_rule_applies():
    assert edits("") == edits("Hello!") == {}
    assert "roles" not in edits("Maria married Peter.")


@pytest.mark.parametrize("seed", range(4))
def test_each_edit_is_repeatable_and_is_found_as_its_kind(seed):
    text = "All doctors must examine 40 young patients in Oslo."
    made = edits(text, seed)
    assert made == edits(text, seed)
    assert set(made) == set(CONFLICTS)
    for kind, edited in made.items():
        alignment = align_sentences(*Parser().parse([text, edited]), load_paraphrases("vectors"))
        assert kind in {difference.kind for difference in find_differences(alignment)}, edited
