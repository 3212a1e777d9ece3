import pytest

from treesim.data.pairs import Pair
from treesim.features.alignment import AlignedShare, shared_alignments
from treesim.features.analysis import Analysis
from treesim.text.parsing.parser import Parser


@pytest.mark.parametrize(("entities", "pooled"), [(True, 3 / 5), (False, 2 / 5)])
def test_the_setting_decides_on_entities_whatever_the_parser_found(entities, pooled):
    analysis = Analysis([Pair("Obama spoke.", "Barack Obama left.")], Parser(entities=True))
    family = AlignedShare(similarity="vectors", entities=entities)
    assert family.needs_entities == entities
    assert family.fit_transform(analysis, None)["pooled"][0] == pytest.approx(pooled)


def test_families_share_one_alignment():
    analysis = Analysis([Pair("A dog.", "A cat.")], Parser())
    first = shared_alignments(analysis, "vectors", entities=False)
    assert shared_alignments(analysis, "vectors", entities=False) is first


def test_text_without_content_scores_zero():
    analysis = Analysis([Pair("?!", "the of")], Parser(entities=True))
    columns = AlignedShare(similarity="vectors").fit_transform(analysis, None)
    assert not any(each.any() for each in columns.values())
