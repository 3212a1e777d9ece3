from importlib.util import find_spec

import pytest
import torch

from treesim.data.pairs import Pair
from treesim.features.analysis import Analysis
from treesim.features.network_inputs import tree_pairs
from treesim.text.parsing.parser import Parser
from treesim.text.parsing.roles import ROLES, with_roles
from treesim.treelstm.network import SimilarityNetwork
from treesim.treelstm.settings import Settings


@pytest.mark.parametrize("engine", ["fused", "dgl"])
@pytest.mark.parametrize("relations", [False, True])
def test_a_role_swap_changes_the_vector_only_with_relations(engine, relations):
    if engine == "dgl" and not find_spec("dgl"):
        pytest.skip("DGL is not installed")
    swap = Pair("Yesterday the dog chased the cat.", "Yesterday the cat chased the dog.")
    pairs = tree_pairs(Analysis([swap], Parser()), relations)
    torch.manual_seed(0)
    network = SimilarityNetwork(pairs.vectors.shape[1], Settings(engine, memory=16), 0, 5).eval()
    first, second = network.sentences(network.make_batch(pairs, [0]))
    assert torch.allclose(first, second, atol=1e-4) != relations


def test_a_passive_has_its_actives_subject_and_object():
    for sentence in Parser().parse(["The dog chased the cat.", "The cat was chased by the dog."]):
        heads, roles = with_roles(sentence)
        dog, chased, cat = map(sentence.words.index, ("dog", "chased", "cat"))
        assert (heads[dog], ROLES[roles[dog]]) == (chased, "subject")
        assert (heads[cat], ROLES[roles[cat]]) == (chased, "object")
