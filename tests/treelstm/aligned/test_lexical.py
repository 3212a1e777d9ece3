from dataclasses import replace

import numpy as np
import pytest
import torch

from treesim.text.parsing.parser import Parser
from treesim.treelstm.aligned.inputs import ParsedPair
from treesim.treelstm.aligned.lexical import CLASSES, SMALL_WORDS, TAGS, links_and_marks
from treesim.treelstm.aligned.network import AlignedNetwork
from treesim.treelstm.settings import Settings
from treesim.treelstm.trained import TrainedNetwork


def found(first, second):
    sentences = Parser(pipeline="small").parse([first, second])
    links, marks = links_and_marks(*sentences)
    return (
        {(sentences[0].words[i], sentences[1].words[j]) for i, j in links},
        {(sentences[side].words[token], mark) for side, token, mark in marks},
    )


def test_forms_of_a_word_and_synonyms_are_linked():
    links, marks = found("She bought two cars.", "She purchases two automobiles.")
    assert {("bought", "purchases"), ("cars", "automobiles"), ("two", "two")} < links
    assert not marks


@pytest.mark.parametrize(
    ("first", "second", "marks"),
    [
        ("The pump is running.", "The pump is not running.", {("not", "negation")}),
        ("The pump isn't running.", "The pump is never running.", set()),
        ("Add 3 eggs.", "Add 4 eggs.", {("3", "number"), ("4", "number")}),
        ("We met in Lima.", "We met in Quito.", {("Lima", "entity"), ("Quito", "entity")}),
        ("You must sign.", "You may sign.", {("must", "modality"), ("may", "modality")}),
        ("Members can vote.", "Only members can vote.", {("Only", "quantifier")}),
        ("He wore a coat.", "He wore a woollen coat.", {("woollen", "spare")}),
    ],
)
def test_a_word_that_the_other_sentence_lacks_is_marked_by_its_kind(first, second, marks):
    assert found(first, second)[1] == marks


def test_opposites_and_moved_words_are_marked():
    assert ("loosened", "antonym") in found("I loosened the nut.", "I tightened the nut.")[1]
    moved = found("The old ferry hit the tanker.", "The tanker hit the old ferry.")[1]
    assert {mark for _, mark in moved} == {"roles"}


@pytest.mark.parametrize("prefix", ["un", "non", "dis", "anti"])
def test_an_opposite_that_a_prefix_makes_is_marked_on_both_sides(prefix):
    marks = found("It is a woollen coat.", f"It is a {prefix}woollen coat.")[1]
    assert {("woollen", "antonym"), (f"{prefix}woollen", "antonym")} < marks


def test_a_negative_affix_is_a_negation_unless_another_one_cancels_it():
    assert ("unfair", "negation") in found("The rule is fair.", "The rule is unfair.")[1]
    assert ("unfair", "negation") not in found("The rule is not fair.", "The rule is unfair.")[1]


def test_both_orders_give_the_same_links_and_marks(random_readings):
    for first, second, *_ in random_readings(200):
        (links, marks), (back, theirs) = map(links_and_marks, (first, second), (second, first))
        if first.words != second.words:
            assert sorted(links) == sorted((i, j) for j, i in back)
            assert sorted(marks) == sorted((1 - side, *rest) for side, *rest in theirs)
        same = {
            (i, j) for i, a in enumerate(first.words) for j, b in enumerate(second.words) if a == b
        }
        assert same <= set(links)


def test_a_repeated_word_gets_links_in_proportion_to_its_count(sentence):
    links, _ = links_and_marks(sentence("dog " * 2000), sentence("dog " * 2001))
    assert {i for i, _ in links} == set(range(2000))
    assert len(links) < 2000 * 30


def test_a_node_has_its_small_word_and_its_tag_beside_its_vector(nodes, sentence):
    first = replace(sentence("the dog dog"), tags=("DT", "NN", "VB"))
    plain, pairs = (nodes([ParsedPair(first, sentence("not"))], lexical=it) for it in (False, True))
    rows = pairs.vectors[pairs.words]
    np.testing.assert_array_equal(rows[:, :-CLASSES], plain.vectors[plain.words])
    names = [group[0] for group in (*SMALL_WORDS, *TAGS)]
    assert [[names[n] for n in row[-CLASSES:].nonzero()[0]] for row in rows] == [
        ["the"],
        ["NN"],
        ["VB"],
        ["not", "NN"],
    ]


def test_vectors_on_a_grid_give_torchs_scores_in_any_batch(nodes, random_readings):
    readings, switches = random_readings(80), {"lexical": True, "single": True}
    pairs = nodes(readings, **switches)
    torch.manual_seed(0)
    settings = Settings(aligned=True, relations=True, memory=8, projection=4, **switches)
    network = AlignedNetwork(6 + CLASSES, settings, 0, 5).eval()
    for weights in network.parameters():
        weights.data.normal_(0, 0.3)
    expected = network.expectation(network(network.make_batch(pairs, range(80))).exp()).detach()
    trained = TrainedNetwork.of(network)
    assert expected.std() > 0.01
    np.testing.assert_allclose(trained.predict(pairs), expected, atol=1e-5)
    alone = [nodes([each], **switches) for each in readings]
    np.testing.assert_array_equal(np.vstack([it.evidence for it in alone]), pairs.evidence)
    np.testing.assert_array_equal(np.vstack([it.features for it in alone]), pairs.features)
    np.testing.assert_array_equal(np.hstack([it.cosines() for it in alone]), pairs.cosines())
    scores = np.concatenate([trained.predict(each) for each in alone])
    np.testing.assert_allclose(scores, trained.predict(pairs), rtol=0, atol=1e-9)
