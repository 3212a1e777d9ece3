"""treesim.TreeLSTM in a user's own code."""

import runpy
import subprocess
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import treesim
from treesim.treelstm.network import SimilarityNetwork
from treesim.treelstm.settings import Settings

EXAMPLE = Path(__file__).parents[2] / "examples" / "entailment.py"


class InOrder(treesim.ChildSumCell):
    """A later child counts for less."""

    def forward(self, x, child_h, child_c, parent):
        place = torch.arange(len(parent)) - torch.searchsorted(parent, parent)
        return super().forward(x, child_h / (1 + place[:, None]), child_c, parent)


def node_by_node(cell, x, heads):
    def state(node):
        below = [state(child) for child in range(len(heads)) if heads[child] == node]
        h, c = (torch.cat([x.new_zeros(0, cell.memory), *(it[k] for it in below)]) for k in (0, 1))
        return cell(x[[node]], h, c, torch.zeros(len(below), dtype=torch.int64))

    return torch.cat([state(node)[0] for node in range(len(heads))])


@st.composite
def forests(draw):
    order = draw(st.permutations(range(draw(st.integers(1, 12)))))
    above = {node: draw(st.sampled_from([-1, *order[:n]])) for n, node in enumerate(order)}
    return [above[node] for node in range(len(order))]


@given(forests(), st.sampled_from([treesim.ChildSumCell, InOrder]))
def test_states_and_gradients_are_those_of_recursion(heads, cell):
    torch.manual_seed(0)
    module = treesim.TreeLSTM(3, 4, cell).double()
    x = torch.randn(len(heads), 3, dtype=torch.float64, requires_grad=True)
    found, expected = (
        [h, *torch.autograd.grad(h.sin().sum(), [x, *module.parameters()])]
        for h in (module(x, torch.tensor(heads)), node_by_node(module.cell, x, heads))
    )
    torch.testing.assert_close(found, expected)


def test_a_chain_is_torchs_lstm():
    module, lstm, x = treesim.TreeLSTM(3, 4), torch.nn.LSTM(3, 4), torch.randn(6, 3)
    cell = module.cell
    recurrent = torch.cat([cell.children_gates.weight, cell.child_forget.weight])
    ours = cell.word_gates.weight, recurrent, cell.word_gates.bias, torch.zeros(16)
    for theirs, weights in zip(lstm.parameters(), ours, strict=True):
        i, o, u, f = weights.detach().chunk(4)
        theirs.data = torch.cat([i, f, u, o])
    torch.testing.assert_close(module(x, [1, 2, 3, 4, 5, -1]), lstm(x)[0])


def test_a_recipe_gives_a_cell_the_same_children_in_the_same_order(
    engine, random_pairs, monkeypatch
):
    monkeypatch.setattr(treesim, "InOrder", InOrder, raising=False)
    pairs, settings = random_pairs(40), Settings(engine, cell={"_target_": "treesim.InOrder"})
    network = SimilarityNetwork(6, settings, 0, 5).eval()
    expected = [
        node_by_node(network.encoder.cell, torch.tensor(pairs.vectors[it.words]), it.heads)
        for it in (*pairs.first, *pairs.second)
    ]
    roots = np.concatenate([it.heads for it in (*pairs.first, *pairs.second)]) < 0
    found = network.sentences(network.make_batch(pairs, range(40)))
    torch.testing.assert_close(found, torch.cat(expected)[roots])


def test_it_has_second_derivatives_and_takes_mixed_precision_and_no_nodes():
    module, heads = treesim.TreeLSTM(2, 2, treesim.ChildSumCell(2, 2)), np.array([1, -1, 1], "i1")
    x = torch.randn(3, 2)
    with torch.autocast("cpu"):
        mixed = module(x.bfloat16(), heads)
    torch.testing.assert_close(mixed, module(x.bfloat16().float(), heads))
    assert module(x[:0], []).shape == (0, 2)
    assert torch.autograd.gradgradcheck(module.double(), (x.double().requires_grad_(), heads))


@pytest.mark.parametrize(
    ("shape", "heads", "cause"),
    [
        ((2, 3), [-1], "a row of 3 numbers for each node"),
        ((1, 2, 3), [[-1, 0]], "no padding"),
        ((2, 3), [-1, 2], "from -1 to 2"),
        ((2, 3), [-2, 0], "from -2 to 0"),
        ((2, 3), [-1.0, 0.0], "Give integers"),
        ((2, 3), [None, 0], "Give integers"),
        ((3, 3), [[-1, 0], [-1]], "end to end"),
        ((3, 3), [2, 0, 2], "CoNLL-U's HEAD, subtract 1"),
        ((2, 3), [0, 0], "cycle through node 0"),
        ((4, 3), [-1, 2, 3, 1], "cycle"),
    ],
)
def test_a_malformed_forest_is_refused(shape, heads, cause):
    with pytest.raises(treesim.TreesimError, match=cause):
        treesim.TreeLSTM(3, 4)(torch.zeros(shape), heads)


@pytest.mark.slow
def test_torch_is_imported_only_when_the_module_is_asked_for():
    code = (
        "import sys, treesim; print('torch' in sys.modules); treesim.TreeLSTM(1, 1);"
        "print({'lightning', 'dgl', 'numba', 'spacy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\nset()\n"


@pytest.mark.slow
def test_the_example_learns_entailment(tmp_path, monkeypatch, capsys):
    people, acts = ["man", "woman", "boy", "girl", "dog", "child"], ["running", "eating", "singing"]
    rows = [
        f"A young {who} is {act}\t{hypothesis}\t{label}\n"
        for who, act in product(people, acts)
        for hypothesis, label in [
            (f"A {who} is {act}", "ENTAILMENT"),
            (f"A {who} is not {act}", "CONTRADICTION"),
            (f"A {who} is sleeping on a bed", "NEUTRAL"),
        ]
    ]
    files = {tmp_path / "train.txt": rows[9:], tmp_path / "test.txt": rows[:9]}
    for path, own in files.items():
        path.write_text("sentence_A\tsentence_B\tentailment_judgment\n" + "".join(own))
    monkeypatch.setattr(sys, "argv", ["entailment.py", *map(str, files), "--epochs=30"])
    runpy.run_path(str(EXAMPLE), run_name="__main__")
    assert float(capsys.readouterr().out.split()[-1]) > 0.85
