import importlib.util
from dataclasses import replace

import numpy as np
import pytest
import torch

from treesim.training.network.fitting import train_network
from treesim.treelstm import trained
from treesim.treelstm.aligned.inputs import ParsedPair
from treesim.treelstm.aligned.pairs import FIXED_WEIGHTS, PARTS, ROLE_COLUMNS
from treesim.treelstm.forest import training_order
from treesim.treelstm.trained import TrainedNetwork

EXTRAS = {"learned_alignment": True, "second_round": True}
VARIANTS = [{}, EXTRAS, {"structure": "chain"}, {"structure": "pooled"}]


def recursive_pair(network, pairs, pair):
    """The equations of docs/methods/aligned.md for one pair, a node at a time."""
    settings, encoder, (first, second) = network.settings, network.encoder.cell, pairs.sizes[pair]
    own = slice(pairs.starts[pair], pairs.starts[pair] + first + second)
    features, evidence = (torch.tensor(it[own]).double() for it in (pairs.features, pairs.evidence))
    weights = torch.tensor(FIXED_WEIGHTS) + 4 * getattr(network, "alignment", 0)
    words = 6 * network.project(torch.tensor(pairs.vectors[pairs.words[own]]).double())
    heads, roles = pairs.heads[own], features[:, ROLE_COLUMNS]
    if settings.structure == "chain":
        heads = np.array([*range(1, first), -1, *range(first + 1, first + second), -1])
    attention = [(each @ weights.double()).softmax(0) for each in evidence]
    states = {}

    def aligned(values, node):
        partners = pairs.candidates[own][node]
        return sum(share * values[k] for share, k in zip(attention[node], partners, strict=True))

    def visit(node):
        below = [visit(child) for child in np.flatnonzero(heads == node)]
        word, partner = words[node], aligned(words, node)
        seen = [features[node, len(PARTS) :], attention[node] @ evidence[node]]
        seen += [roles[node] - aligned(roles, node), word, abs(word - partner), word * partner]
        x_i, x_o, x_u, x_f = encoder.word_gates(network.read(torch.cat(seen)).relu()).chunk(4)
        below = [] if settings.structure == "pooled" else below
        total = sum((h for h, _ in below), torch.zeros_like(x_i))
        s_i, s_o, s_u = encoder.children_gates(total).chunk(3)
        c = (x_i + s_i).sigmoid() * (x_u + s_u).tanh()
        c = c + sum((x_f + encoder.child_forget(h)).sigmoid() * kept for h, kept in below)
        states[node] = (x_o + s_o).sigmoid() * c.tanh()
        return states[node], c

    roots = np.flatnonzero(heads < 0)
    for root in roots:
        visit(root)
    if settings.second_round:
        gaps = {node: abs(h - aligned(states, node)) for node, h in states.items()}
        states = {n: h + network.again(torch.cat([h, gaps[n]])).relu() for n, h in states.items()}
    h = torch.stack([states[node] for node in range(first + second)])
    a, b = (
        torch.cat([h[root], h[it].amax(0), features[it, 0] @ h[it], features[it, 1:6].sum(0)])
        for root, it in zip(roots, (slice(first), slice(first, None)), strict=True)
    )
    head = network.head
    return head.classify(head.compare(torch.cat([a + b, abs(a - b)])).relu()).log_softmax(0)


def with_gradients(network, output):
    weights = torch.linspace(-1, 1, output.numel()).view_as(output).to(output)
    found = torch.autograd.grad(output, [*network.parameters()], weights, materialize_grads=True)
    return [part.double() for part in (output, *found)]


def expected_of(network, pairs):
    rows = [recursive_pair(network.double(), pairs, pair) for pair in range(len(pairs))]
    return with_gradients(network, torch.stack(rows))


@pytest.mark.parametrize("settings", VARIANTS)
@pytest.mark.parametrize(("count", "largest"), [(2, 1), (5, 12)])
def test_engines_match_recursion(
    engine, nodes, random_readings, new_network, settings, count, largest
):
    network, pairs = (
        new_network(engine=engine, **settings),
        nodes(random_readings(count, 0, largest)),
    )
    expected = expected_of(network, pairs)
    batch = network.make_batch(pairs, range(count), training_order())
    network.encoder.accelerate()
    actual = with_gradients(network, network(batch))
    assert bool(network.encoder.accelerator) == (engine == "fused")
    torch.testing.assert_close(actual, expected, atol=1e-6, rtol=1e-5)


@pytest.mark.skipif(not importlib.util.find_spec("numba"), reason="no numba")
@pytest.mark.parametrize("settings", VARIANTS)
def test_the_compiled_engine_matches_recursion(nodes, random_readings, new_network, settings):
    network, pairs = new_network(**settings), nodes(random_readings(6, 1))
    expected = expected_of(network, pairs)
    network.encoder.accelerate()
    actual = with_gradients(network.float(), network(network.make_batch(pairs, range(6))))
    assert "compiled" in network.encoder.accelerator.__module__
    torch.testing.assert_close(actual, expected, atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize("settings", VARIANTS)
def test_numpy_scores_as_torch_does(nodes, random_readings, new_network, predict, settings):
    network, pairs = new_network(**settings), nodes(random_readings(40, 2))
    scores = TrainedNetwork.of(network).predict(pairs)
    assert scores.std() > 0.02
    np.testing.assert_allclose(scores, predict(network.double(), pairs), atol=1e-6)


@pytest.mark.parametrize("settings", VARIANTS)
def test_scores_ignore_the_order_of_texts_and_the_batch(
    nodes, random_readings, new_network, settings, monkeypatch
):
    network, readings = TrainedNetwork.of(new_network(**settings)), random_readings(30, 3)
    together = network.predict(nodes(readings))
    mirrored = network.predict(nodes([each.mirrored() for each in readings]))
    alone = np.concatenate([network.predict(nodes([each])) for each in readings])
    monkeypatch.setattr(trained, "BATCH_NODES", 20)
    for scores in mirrored, alone, network.predict(nodes(readings[::-1]))[::-1]:
        np.testing.assert_allclose(scores, together, atol=2e-9, rtol=0)


@pytest.mark.parametrize("first", ["", "dog", "qqq zzz", "! ?", "dog " * 40])
@pytest.mark.parametrize("second", ["", "dog", "xxx yyy www"])
def test_odd_text_has_a_finite_score(nodes, sentence, new_network, predict, first, second):
    network, pairs = new_network(**EXTRAS), nodes([ParsedPair(sentence(first), sentence(second))])
    scores = TrainedNetwork.of(network).predict(pairs)
    assert 0 < scores[0] < 5
    np.testing.assert_allclose(predict(network, pairs), scores, atol=1e-4)


def test_no_pairs_have_no_scores(nodes, new_network):
    assert TrainedNetwork.of(new_network()).predict(nodes([])).shape == (0,)


def test_the_ranking_term_prefers_the_labels_order(nodes, random_readings, new_network):
    plain, ranked = new_network(), new_network(ranking=1.0)
    pairs = nodes(random_readings(10))
    ranks = TrainedNetwork.of(plain).predict(pairs).argsort().argsort() / 2

    def term(gold):
        batch = plain.make_batch(replace(pairs, gold=gold), range(10))
        return (ranked.batch_loss(batch) - plain.batch_loss(batch)).item()

    assert term(np.ones(10)) == 0 < term(ranks) < term(5 - ranks)


@pytest.mark.parametrize("precision", ["32-true", "bf16-mixed"])
def test_training_learns_to_match_words_that_it_never_saw(
    engine, precision, nodes, sentence, new_network, trainers
):
    rng = np.random.default_rng(0)

    def pairs(count):
        shared, readings = rng.integers(5, size=count), []
        for number in shared:
            tokens = ["".join(each) for each in rng.choice(list("abcdefghijk"), (8, 7))]
            sides = tokens[:4], tokens[4 - number : 8 - number]
            readings.append(ParsedPair(*(sentence(" ".join(side)) for side in sides)))
        return nodes(readings, 1.25 * shared)

    fit = {"engine": engine, "learning_rate": 0.05, "max_epochs": 2, "batch_size": 10}
    make = trainers(precision=precision, gradient_clip_val=5)
    val, settings = pairs(30), new_network(**fit, **EXTRAS).settings
    module = train_network(pairs(80), val, settings, 0, 5, 0, make, "net")
    assert np.corrcoef(TrainedNetwork.of(module.network).predict(val), val.gold)[0, 1] > 0.85
