import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import pearsonr

from treesim.data.pairs import Pair
from treesim.reports.errors.breakdown import MOST_GROUPS, breakdown, groups_of, require_columns
from treesim.reports.errors.traits import pair_traits
from treesim.text.parsing.sentence import Sentence


def tree(heads, relations=None):
    blank = ("",) * len(heads)
    return Sentence(blank, blank, blank, heads, relations or blank, (True,) * len(heads))


def named_groups(cells):
    groups = groups_of(pd.DataFrame({"Mine": cells}), ["mine"])
    return {name: rows.tolist() for (by, name), rows in groups.items() if by == "Mine"}


def test_traits_of_worked_examples():
    pairs = [Pair("He doesn’t know.", "Nobody knows it at all!"), Pair("A knot.", "Not a note")]
    trees = [tree((1, -1, 1)), tree((1, 2, 3, -1, 3)), tree((-1,)), tree(())]
    assert pair_traits(pairs, trees).to_dict("list") == {
        "word_count": [5, 3],
        "tree_depth": [4, 1],
        "negated_texts": [2, 1],
    }
    assert "tree_depth" not in pair_traits(pairs)


def test_negation_in_another_language_follows_its_trees():
    pairs = [Pair("Está no mar", "Não está", languages=("pt", "pt"))]
    trees = [tree((-1, 2, 0), ("ROOT", "case", "obl")), tree((1, -1), ("advmod:neg", "ROOT"))]
    assert pair_traits(pairs, trees)["negated_texts"].tolist() == [1]


def test_names_codes_and_quantities():
    assert named_groups(["b", "a ", "", "a"]) == {"a": [1, 3], "b": [0], "(empty)": [2]}
    assert named_groups(["10", "9", "10.0", " "]) == {"9": [1], "10": [0, 2], "(empty)": [3]}
    quarters = named_groups(list(map(str, range(1, 41))))
    assert list(quarters) == ["1 to 10", "11 to 20", "21 to 30", "31 to 40"]
    many = named_groups([f"id{n}" for n in range(30)])
    assert (len(many), len(many["(11 others)"])) == (MOST_GROUPS, 11)


@given(
    st.lists(st.integers(0, 99).map(str), min_size=1, max_size=80)
    | st.lists(st.text("ab1.,- ", max_size=3), min_size=1, max_size=80)
)
def test_every_pair_is_in_one_group(cells):
    rows = [row for rows in named_groups(cells).values() for row in rows]
    assert sorted(rows) == list(range(len(cells)))


def test_figures_are_means_over_seeds_and_suit_the_labels():
    random = np.random.default_rng(0)
    gold, seeds = random.uniform(0, 5, 20), random.uniform(0, 5, (2, 20))
    groups = groups_of(pd.DataFrame({"half": ["x", "y"] * 10}), ["half"])
    row = breakdown(groups, gold, seeds, {"mae": 1.0}).iloc[-1]
    assert (row["group"], row["pairs"]) == ("y", 10)
    assert row["pearson"] == pytest.approx(
        np.mean([pearsonr(s[1::2], gold[1::2])[0] for s in seeds])
    )
    assert row["mae"] == pytest.approx(np.mean(abs(seeds - gold)[:, 1::2]))
    assert row["bias"] == pytest.approx(seeds[:, 1::2].mean() - gold[1::2].mean())
    verdicts = breakdown(groups, 5.0 * (seeds[0] > 2), seeds[:1], {"mae": None, "auc": 1.0})
    assert list(verdicts) == ["by", "group", "pairs", "auc"]
    assert verdicts["auc"].tolist() == [1, 1, 1]


def test_the_users_names_never_merge_with_ours():
    pairs = pd.DataFrame({"negated_texts": [0, 1, 1], "negation": ["one text", "(empty)", ""]})
    assert {key: rows.tolist() for key, rows in groups_of(pairs, ["negation"]).items()} == {
        ("all pairs", "all"): [0, 1, 2],
        ("negation", "neither text"): [0],
        ("negation", "one text"): [1, 2],
        ("negation (your column)", "one text"): [0],
        ("negation (your column)", "(empty)"): [1, 2],
    }


def test_naming_a_column_that_was_renamed_gets_a_warning(caplog):
    require_columns(["Subset_2", "gold"], columns := ["subset", "gold", "Subset_2"])
    assert not caplog.text
    require_columns(["Subset"], columns)
    assert "now 'Subset_2'" in caplog.text
