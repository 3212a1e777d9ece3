from collections import Counter
from dataclasses import replace

import pytest

from treesim.data.benchmarks.sts2017 import load_sts2017
from treesim.data.languages import sides_in_order
from treesim.data.overlap import pair_key
from treesim.data.pairs import Pair
from treesim.errors import ConfigError


@pytest.fixture(scope="module")
def data():
    return load_sts2017()


@pytest.mark.real_data
def test_each_track_has_its_pairs(request):
    data = request.getfixturevalue("data")
    assert Counter(pair.subset for pair in data.test) == dict.fromkeys(
        ["1", "2", "3", "4a", "4b", "5", "6"], 250
    )
    crossed = 2 * 5749
    expected = [1081, 2162, 1555 + 5749, crossed + 103, crossed + 103, 13592 + 1186, crossed]
    assert len(data.train) + data.overlap_removed == sum(expected)
    assert list(Counter(pair.subset for pair in data.train).values()) == pytest.approx(
        expected, abs=5
    )
    assert not {*map(pair_key, data.train)} & {*map(pair_key, data.test)}
    assert max(pair.gold for pair in data.train if pair.subset == "3") == 5


@pytest.mark.real_data
def test_arabic_pairs_cross_with_their_own_originals(request):
    pairs = [pair for pair in request.getfixturevalue("data").train if pair.subset == "2"]
    one, other = (
        pair
        for pair in pairs
        if pair.second in ("أحدهم يقلي لحما.", "أحدهم يعزف البيانو.") and pair.gold == 0.25
    )
    assert "meat" in one.first
    assert "playing" in other.first
    assert one.origin == other.origin


@pytest.mark.real_data
@pytest.mark.parametrize("track", ["2", "4a", "4b", "6"])
def test_identification_finds_the_published_order_of_sides(request, track):
    pairs = [pair for pair in request.getfixturevalue("data").test if pair.subset == track]
    swapped = [replace(pair, first=pair.second, second=pair.first) for pair in pairs]
    restored = sides_in_order([*pairs, *swapped])
    assert sum(new == old for new, old in zip(restored, pairs * 2, strict=True)) >= 490


@pytest.mark.real_data
def test_turkish_can_train_on_the_other_tracks():
    languages = {pair.languages for pair in load_sts2017([6], "other_tracks").train}
    assert {("ar", "ar"), ("en", "es"), ("en", "en")} <= languages
    assert ("en", "tr") not in languages


def test_unknown_tracks_and_languages_are_named():
    with pytest.raises(ConfigError, match="4a, 4b"):
        load_sts2017([4])
    with pytest.raises(ConfigError, match="'fi'"):
        sides_in_order([Pair("a", "b", languages=("fi", "en"))])
