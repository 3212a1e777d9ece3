"""The contents of `predictions.tsv`."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from treesim.data.columns import free_name
from treesim.data.pairs import Dataset, pair_table
from treesim.model.extraction import parser_for, uses_parser
from treesim.reports.errors.breakdown import require_columns
from treesim.reports.errors.traits import TRAITS, pair_traits
from treesim.tasks.models import Loaded
from treesim.text.parsing.sentence import Sentence

SCORES = ("predicted", "low", "high")
OWN_COLUMNS = ("subset", "first", "second", "gold", *SCORES, *TRAITS)


def predictions_table(
    data: Dataset, estimates: np.ndarray, trees: Sequence[Sentence] = ()
) -> pd.DataFrame:
    """Each test pair with its score, its traits and whatever else the data says of it."""
    scores, traits = pd.DataFrame(estimates, columns=SCORES), pair_traits(data.test, trees)
    return pd.concat([pair_table(data.test), scores, traits, pd.DataFrame(_others(data))], axis=1)


def trees_of_test(scorers: Mapping[str, Loaded], data: Dataset, cache: bool) -> list[Sentence]:
    """By the model's own parser, if it has one. Most are in the cache by now."""
    families = next(iter(scorers.values())).model.families
    texts = [text for pair in data.test for text in pair.typed]
    return parser_for(families, cache).parse(texts) if uses_parser(families) else []


def check_breakdown(by: Sequence[str], data: Dataset) -> None:
    require_columns(by, [*_others(data), *OWN_COLUMNS])


def _others(data: Dataset) -> dict[str, Sequence[str]]:
    columns: dict[str, Sequence[str]] = {}
    for name, cells in data.test_columns.items():
        taken = [*OWN_COLUMNS, *columns, *data.test_columns.keys() - {name}]
        columns[free_name(name, taken)] = cells
    return columns
