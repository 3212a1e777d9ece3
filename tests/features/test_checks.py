from dataclasses import dataclass

import pandas as pd
import pytest

import treesim
from treesim.data.pairs import Pair
from treesim.features.checks import checked_transform

TWO_PAIRS = treesim.Analysis([Pair("a", "b"), Pair("c", "d")], None)


@dataclass
class Given(treesim.Family):
    table: object

    def transform(self, analysis):
        return self.table


@pytest.mark.parametrize("kind", [dict, pd.DataFrame])
def test_a_users_family_gives_a_frame_or_its_columns(kind):
    columns = checked_transform(Given(kind({"x": [1, 2], 7: [True, False]})), TWO_PAIRS)
    assert {name: it.tolist() for name, it in columns.items()} == {"x": [1, 2], "7": [1, 0]}


@pytest.mark.parametrize("table", [{}, {"x": [1]}, {"x": 1}, {"x": [1, None]}, [1, 2]])
def test_faulty_columns_are_refused(table):
    with pytest.raises(treesim.TreesimError, match="Given gave"):
        checked_transform(Given(table), TWO_PAIRS)
