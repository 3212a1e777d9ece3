"""Calling a family, with a plain message where a user's class breaks the protocol."""

from collections.abc import Mapping

import numpy as np

from treesim.errors import ConfigError
from treesim.features.analysis import Analysis
from treesim.features.family import Columns, Family, Table, Training


def checked_fit(family: Family, analysis: Analysis, training: Training) -> Columns:
    before = set(vars(family))
    table = family.fit_transform(analysis, training)
    learned = [name for name in vars(family) if name not in before and name.endswith("_")]
    if learned and (type(family).save is Family.save or type(family).load is Family.load):
        raise ConfigError(
            f"{type(family).__name__} learns {', '.join(learned)}, which a cached or saved model "
            "would lose. Give the class save(folder) and load(folder)."
        )
    return _checked(family, table, analysis)


def checked_transform(family: Family, analysis: Analysis) -> Columns:
    return _checked(family, family.transform(analysis), analysis)


def _checked(family: Family, table: Table, analysis: Analysis) -> Columns:
    if type(family).__module__.startswith("treesim."):
        return _columns(table)
    import pandas as pd

    name = type(family).__name__
    if isinstance(table, Mapping) and {np.shape(it) for it in table.values()} == {(len(analysis),)}:
        table = pd.DataFrame(dict(table))
    if not isinstance(table, pd.DataFrame) or len(table) != len(analysis) or table.empty:
        raise ConfigError(
            f"{name} gave a {type(table).__name__} of shape {getattr(table, 'shape', '?')} for "
            f"{len(analysis):,} pairs. Return a pandas DataFrame with one row for each pair."
        )
    table = table.reset_index(drop=True).rename(columns=str)
    if not table.columns.is_unique:
        raise ConfigError(
            f"{name} returned two columns with the same name. Give each column its own name."
        )
    numbers = table.apply(pd.to_numeric, errors="coerce").astype(np.float64)
    for row, column in np.argwhere(~np.isfinite(numbers.to_numpy()))[:1]:
        raise ConfigError(
            f"{name} gave {table.columns[column]}={table.iat[row, column]} for the pair "
            f"{analysis.texts[row]!r:.120}. Return a finite number for every pair."
        )
    return _columns(numbers)


def _columns(table: Table) -> Columns:
    if isinstance(table, Mapping):
        return table
    return dict(zip(table.columns, table.to_numpy(np.float64).T, strict=True))
