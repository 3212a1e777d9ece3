import importlib.util

import numpy as np
import pytest
import torch

from treesim.treelstm.batch import Batch
from treesim.treelstm.encoder import Encoder, accelerator_for
from treesim.treelstm.settings import Settings
from treesim.treelstm.trees import Tree, TreePairs, shared_forest

needs_numba = pytest.mark.skipif(not importlib.util.find_spec("numba"), reason="no numba")


def make_batch(pairs, indices):
    return Batch.of(**shared_forest(pairs, indices)._asdict())


def root_states(encoder, batch):
    return encoder(batch, batch.vectors, batch.words).index_select(0, batch.roots)


def cell(encoder, vector, children):
    """The paper's equations for one node, given its children's (h, c)."""
    x_i, x_o, x_u, x_f = encoder.cell.word_gates(torch.from_numpy(vector).double()).chunk(4)
    u_i, u_o, u_u = encoder.cell.children_gates.weight.chunk(3)
    h_sum = sum((h for h, _ in children), torch.zeros_like(x_i))
    c = torch.sigmoid(x_i + u_i @ h_sum) * torch.tanh(x_u + u_u @ h_sum)
    for child_h, child_c in children:
        c = c + torch.sigmoid(x_f + encoder.cell.child_forget.weight @ child_h) * child_c
    return torch.sigmoid(x_o + u_o @ h_sum) * torch.tanh(c), c


def recursive_roots(encoder, pairs):
    def state(tree, node):
        children = [state(tree, child) for child in np.flatnonzero(tree.heads == node)]
        return cell(encoder, pairs.vectors[tree.words[node]], children)

    return torch.stack([state(t, t.heads.argmin())[0] for t in (*pairs.first, *pairs.second)])


def new_encoder(engine, memory=4, accelerated=True):
    """The accelerator is set unchecked, so that a wrong one fails here and is not passed over."""
    torch.manual_seed(0)
    encoder = Encoder(6, Settings(engine, memory=memory), 0).double()
    if accelerated and engine == "fused":
        encoder.accelerator = lambda cell, batch, x, rows: accelerator_for(x)(cell, batch, x, rows)
    return encoder


def assert_matches(encoder, pairs, expected):
    weights = torch.randn_like(expected)

    def gradients(roots):
        parameters = list(encoder.parameters())
        found = torch.autograd.grad(roots, parameters, weights, materialize_grads=True)
        return list(found)

    expected_gradients = gradients(expected)
    roots = root_states(encoder, make_batch(pairs, range(len(pairs))))
    torch.testing.assert_close(roots, expected)
    torch.testing.assert_close(gradients(roots), expected_gradients)


@pytest.mark.parametrize(("count", "largest"), [(1, 1), (4, 1), (1, 9), (20, 4), (8, 30)])
@pytest.mark.parametrize("accelerated", [False, True])
def test_engines_match_recursion(engine, random_pairs, count, largest, accelerated):
    encoder, pairs = new_encoder(engine, 4, accelerated), random_pairs(count, count, largest)
    assert_matches(encoder, pairs, recursive_roots(encoder, pairs))


@needs_numba
@pytest.mark.parametrize(
    ("count", "largest", "gain", "memory"),
    [(1, 1, 1, 4), (1, 9, 1, 1), (20, 4, 1, 4), (8, 30, 1, 37), (8, 9, 30, 4), (60, 6, 1, 16)],
)
def test_the_compiled_engine_matches_recursion(random_pairs, count, largest, gain, memory):
    encoder, pairs = new_encoder("fused", memory), random_pairs(count, count, largest)
    # Rows 0 and 1 are the words that occur only as leaves.
    first, second = (
        [Tree(t.words + 2 * np.isin(range(len(t)), t.heads), t.heads) for t in side]
        for side in (pairs.first, pairs.second)
    )
    pairs = TreePairs(first, second, np.random.default_rng(0).normal(size=(5, 6)).astype("f"))
    encoder.cell.word_gates.weight.data *= gain  # a large gain saturates the gates

    def with_gradients(roots):
        weights = torch.linspace(-1, 1, roots.numel()).view_as(roots).to(roots)
        found = torch.autograd.grad(roots, [*encoder.parameters()], weights, materialize_grads=True)
        return [part.float() for part in (roots, *found)]

    expected = with_gradients(recursive_roots(encoder, pairs))
    actual = with_gradients(root_states(encoder.float(), make_batch(pairs, range(count))))
    torch.testing.assert_close(actual, expected, atol=2e-5, rtol=1e-4)


@pytest.mark.slow
def test_a_chain_deeper_than_the_recursion_limit(engine, random_pairs):
    length = 3000 if engine == "fused" else 1100
    encoder, vectors = new_encoder(engine), random_pairs(1).vectors
    chain = Tree(np.random.default_rng(0).integers(3, size=length), np.arange(length) - 1)
    below = []
    for word in chain.words[::-1]:
        below = [cell(encoder, vectors[word], below)]
    expected = torch.stack([below[0][0]] * 2)
    assert_matches(encoder, TreePairs([chain], [chain], vectors), expected)


@needs_numba
@pytest.mark.parametrize("transposed", ["", "left", "right", "out"])
def test_the_compiled_product_matches_numpy(transposed):
    from treesim.treelstm.engines.compiled.products import multiply, pack

    rng = np.random.default_rng(0)
    shapes = [(0, 3, 3), (3, 0, 3), (3, 3, 0), (1, 1, 1), (6, 320, 16), (13, 700, 333)]
    for rows, terms, columns in shapes + rng.integers(1, 40, (60, 3)).tolist():
        sizes = {"left": (rows, terms), "right": (terms, columns), "out": (rows + 2, columns + 2)}
        left, right, framed = (
            rng.normal(size=size).astype("f", order="F" if name == transposed else "C")
            for name, size in sizes.items()
        )
        for add in True, False:
            expected = framed.astype(float)
            expected[1:-1, 1:-1] = add * expected[1:-1, 1:-1] + left.astype(float) @ right
            multiply(framed[1:-1, 1:-1], left, pack(right), add)
            np.testing.assert_allclose(framed, expected, atol=2e-4)
    with pytest.raises(ValueError, match="shapes"):
        multiply(framed, left, pack(right), False)


@needs_numba
def test_nodes_with_the_same_children_share_a_product():
    from treesim.treelstm.engines.compiled.encoder import plan

    a, big, man, dog = range(4)
    first = [Tree([a, man], [1, -1]), Tree([a, big, man], [2, 2, -1])]
    second = [Tree([a, dog], [1, -1]), Tree([big, dog], [1, -1])]
    batch = make_batch(TreePairs(first, second, np.eye(4)), [0, 1])
    forest, rows, branching = plan(batch, batch.words.numpy())
    assert sorted(np.bincount(forest.broods)[1:]) == [1, 1, 2]
    assert rows[:branching].tolist() == [man, dog]


def test_mixed_precision_stays_close(engine, random_pairs):
    encoder = new_encoder(engine).float()
    batch = make_batch(random_pairs(10), range(10))
    results = []
    for mixed in (False, True):
        with torch.autocast("cpu", torch.bfloat16, enabled=mixed):
            roots = root_states(encoder, batch)
        results.append([roots, *torch.autograd.grad(roots.mean(), list(encoder.parameters()))])
    assert torch.equal(results[0][0], results[1][0]) == (engine == "dgl")
    torch.testing.assert_close(*results, atol=5e-3, rtol=0.02)


def test_repeated_subtrees_are_kept_once_unless_their_children_differ_in_order():
    first = Tree([0, 1, 2], [1, -1, 1])
    for words, sizes in ([0, 2, 1, 0], [2, 1, 1]), ([2, 0, 1, 0], [2, 1, 2]):
        batch = make_batch(TreePairs([first], [Tree(words, [2, 2, 3, -1])], np.eye(3)), [0])
        assert batch.layout.level_sizes == sizes
