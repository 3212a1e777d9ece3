import numpy as np
import pandas as pd
import pytest

from treesim.data.pairs import Pair
from treesim.features.analysis import Analysis
from treesim.features.differences import Differences, shared_differences
from treesim.text.parsing.parser import Parser

PAIRS = [
    ("The fox chased the goose.", "The goose chased the fox."),
    ("Owls eat the mice.", "Owls never eat the beetles."),
    ("Why do owls hunt?", "When do owls hunt?"),
    ("", "Owls hunt."),
    ("", ""),
]


def analyse(pairs):
    return Analysis([Pair(first, second) for first, second in pairs], Parser())


def table(pairs):
    return pd.DataFrame(Differences("vectors", entities=False).transform(analyse(pairs)))


def test_worked_examples():
    found = table(PAIRS)
    assert found["conflicts"].tolist() == [1, 1, 0, 0, 0]
    assert found["question_mismatch"].tolist() == [0, 0, 1, 0, 0]
    assert found.loc[0, "roles_scaled"] == 1
    # Two of the seven content words are spare.
    assert found.loc[1, "negation_scaled"] == pytest.approx((5 / 7) ** 2)
    assert found.loc[1, ["subjects_most", "objects_least", "nouns_most"]].tolist() == [0, 1, 0.5]


def test_columns_are_finite_and_symmetric():
    assert np.isfinite(table(PAIRS).to_numpy()).all()
    pd.testing.assert_frame_equal(table(PAIRS), table([pair[::-1] for pair in PAIRS]))


def test_differences_are_worked_out_once():
    analysis = analyse(PAIRS)
    first, again = (shared_differences(analysis, "vectors", False) for _ in range(2))
    assert first is again
