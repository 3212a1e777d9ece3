import pytest

from treesim.text.lexicons.opposites import near_opposites, opposites


@pytest.mark.parametrize(("word", "other"), [("loosen", "tighten"), ("deactivate", "activate")])
def test_forms_derived_from_opposites_are_opposites(word, other):
    assert other in opposites(word) & near_opposites(word)
    assert word in opposites(other)


@pytest.mark.parametrize(("word", "other"), [("rude", "courteous"), ("buyer", "seller")])
def test_a_looser_opposite_is_kept_from_the_rules(word, other):
    assert other in near_opposites(word) - opposites(word)
    assert word in near_opposites(other)
