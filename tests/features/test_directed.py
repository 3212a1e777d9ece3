import numpy as np
import pytest
import torch

import treesim
from treesim.data.benchmarks import catalogue
from treesim.data.benchmarks.entailments import CONTRADICTED, MISSING, STATED, UNSTATED, _reworded
from treesim.data.overlap import pair_hashes
from treesim.data.pairs import UNIT_SCALE, Dataset, Pair
from treesim.errors import ConfigError
from treesim.features.analysis import Analysis
from treesim.features.directed import DirectedTreeLSTM, unstated_phrase
from treesim.features.network_inputs import InputMaker
from treesim.text.parsing.parser import Parser
from treesim.treelstm.directed.scoring import read_points
from treesim.treelstm.engines.plain import softmax
from treesim.treelstm.kinds import build_network
from treesim.treelstm.padding import PaddedPairs
from treesim.treelstm.settings import Settings

PARSER = Parser(False, False, 0, "small")
SETTINGS = Settings(aligned=True, directed=True, classes=3, memory=8, projection=4, batch_size=3)
PAIRS = [
    Pair("Muscles need more carbon dioxide when you run.", "Muscles need more oxygen."),
    Pair("", "A dog."),
    Pair("It rained.", "It rained all day, and the old river rose."),
]


def test_numpy_a_padded_batch_and_a_lone_pair_all_give_torchs_probabilities():
    pairs = InputMaker(SETTINGS, "vectors", False, pipeline="small").inputs(Analysis(PAIRS, PARSER))
    torch.manual_seed(0)
    network = build_network(pairs.vectors.shape[1], SETTINGS, 0, 1).eval().requires_grad_(False)
    weights = {name: it.double().numpy() for name, it in network.state_dict().items()}
    expected = network(network.make_batch(pairs, range(3))).exp().numpy()
    padded = network(network.make_batch(PaddedPairs.of(pairs, SETTINGS), range(3))).exp()
    together = read_points(weights, pairs.forest(range(3), SETTINGS))
    np.testing.assert_allclose(padded, expected, atol=1e-5)
    np.testing.assert_allclose(softmax(together.logits), expected, atol=1e-5)
    for row, blame in enumerate(together.blames):
        alone = read_points(weights, pairs.forest([row], SETTINGS))
        np.testing.assert_allclose(alone.blames[0], blame)
        assert (len(blame), blame.sum()) == (pairs.sizes[row, 1], pytest.approx(1))


@pytest.mark.parametrize(
    ("blame", "named"),
    [
        ([0, 0.1, 0.3, 0.6, 0], "more oxygen"),
        ([0.3, 0.3, 0.1, 0.3, 0], ""),  # none stands out
        ([0, 0.9, 0, 0.1, 0], ""),  # the evidence has "need"
    ],
)
def test_a_phrase_is_named_only_if_it_bears_the_blame_and_is_not_there(blame, named):
    assert unstated_phrase(*PARSER.parse(PAIRS[0].typed), np.array(blame)) == named


def test_added_words_are_only_ever_missed_in_the_shorter_text():
    pairs = list(_reworded())
    assert {it.gold for it in pairs} == {CONTRADICTED, UNSTATED, MISSING, STATED}
    assert all(len(it.first) <= len(it.second) for it in pairs if it.gold == UNSTATED)


def test_a_network_that_would_learn_from_the_runs_own_pairs_is_refused():
    with pytest.raises(ConfigError, match="other data"):
        DirectedTreeLSTM()


def test_the_recipe_trains_on_other_pairs_than_the_judges(command, tmp_path, monkeypatch):
    things = "copper timber granite rubber cotton silver leather marble".split()  # noqa: SIM905
    own, other = (
        [
            Pair(f"The {thing} {said}.", f"The {thing} {verb}.", gold)
            for thing in things
            for said, gold in ((f"{verb} easily", STATED), (f"never {verb}", CONTRADICTED))
        ]
        for verb in ("bends", "melts")
    )
    lessons = Dataset("entailments", UNIT_SCALE, [*other, *own], other[:4])
    monkeypatch.setitem(catalogue.BENCHMARKS, "entailments", lambda: lessons)
    rows = (f"{it.first},{it.second},{it.gold}\n" for it in own)
    (path := tmp_path / "points.csv").write_text("first,second,label\n" + "".join(rows))
    data = "data=file", "data.high=1", f"data.train={path}"
    command("train", "model=fast_points", *data, f"output_dir={tmp_path / 'run'}")
    model = treesim.load(tmp_path / "run").model
    assert set(model.families["directed"].seen_pairs()) == set(pair_hashes(other))
    assert {"directed.stated", "directed.cosine"} <= set(model.columns)
