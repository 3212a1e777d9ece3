import random
from dataclasses import replace

import pytest

from treesim.alignment import aligner, context, entities, leftovers, surface
from treesim.alignment.aligner import align_sentences
from treesim.alignment.similarity import REACH, ListedParaphrases, within_reach
from treesim.text.parsing.parser import Parser
from treesim.text.parsing.sentence import Sentence

ALIKE = {"dog": "hound", "set": "found", "two": "three", "party": "side", "big": "large"}
PARAPHRASES = ListedParaphrases({a: {b} for pair in ALIKE.items() for a, b in (pair, pair[::-1])})


def align(first, second, entities=True):
    return align_sentences(*Parser(entities).parse([first, second]), PARAPHRASES)


def words(alignment):
    return {(alignment.first.words[i], alignment.second.words[j]) for i, j in alignment.links}


def flat(tokens):
    """A sentence whose first token heads all the others."""
    size = len(tokens)
    heads = (-1, *[0] * (size - 1))
    return Sentence(
        tuple(tokens), tuple(tokens), ("NN",) * size, heads, ("dep",) * size, (True,) * size
    )


@pytest.mark.parametrize(
    ("stage", "first", "second", "link"),
    [
        (surface.link_final_punctuation, "Go!", "Leave now.", (1, 2)),
        (
            surface.link_identical_runs,
            "dog ( [ { ) ] } ran",
            "We then fed the big old dog ( [ { ) ] }",
            (6, 12),
        ),
        (surface.link_compounds, "a state-of-the-art lab", "state of the art", (3, 1)),
        (surface.link_compounds, "a website", "the web site", (1, 2)),
        (entities.link_entities, "The UN met.", "The United Nations agreed.", (1, 2)),
        (entities.link_entities, "Obama spoke.", "Barack Obama left.", (0, 0)),
        (
            context.link_by_dependencies,
            "Men fed cats. Women fed the very small young birds.",
            "Birds in cold countries are often fed.",
            (5, 6),
        ),
        (
            context.link_by_neighbourhood,
            "A dog slept",
            "Feed my hound",
            (1, 2),
        ),
        (surface.link_hyphen_parts, "a London-based firm", "They left London", (1, 2)),
        (
            context.link_stop_words_by_dependencies,
            "We then also saw the Schmidt",
            "The very old Schmitt ran",
            (4, 0),
        ),
        (
            context.link_stop_words_by_position,
            "Schmidt ; we think it slept",
            "They fed poor Schmitt ;",
            (1, 4),
        ),
        (leftovers.link_spelling_variants, "Schueller spoke", "Ask Shueller", (0, 1)),
        (leftovers.link_stop_words_by_order, "( cats eat fish", "( then cats eat fish", (0, 0)),
        (leftovers.link_stop_words_in_gaps, "We met in the hall", "We met at the hall", (2, 2)),
        (leftovers.link_particles, "They set up a firm", "They founded a firm", (2, 1)),
    ],
)
def test_each_stage_makes_a_link_that_the_others_miss(monkeypatch, stage, first, second, link):
    assert link in align(first, second).links
    monkeypatch.setattr(aligner, "STAGES", [other for other in aligner.STAGES if other != stage])
    assert link not in align(first, second).links


def test_a_dependency_link_carries_the_neighbours_that_supported_it(monkeypatch):
    monkeypatch.setattr(aligner, "STAGES", [context.link_by_dependencies])
    assert words(align("He ate it", "It was eaten")) == {("ate", "eaten"), ("it", "It")}


def test_nearby_words_choose_between_repeats(monkeypatch):
    monkeypatch.setattr(aligner, "STAGES", [context.link_by_neighbourhood])
    assert align("red car", "car that he had then was so : car , red").links == {(0, 10), (1, 8)}


def test_a_shared_run_needs_a_content_word():
    assert align("in the park", "in the park").links == {(0, 0), (1, 1), (2, 2)}
    assert align("in the park", "in the house").links == set()


def test_acronyms_link_without_entities():
    links = words(align("The UN met.", "The United Nations agreed.", entities=False))
    assert links >= {("UN", "United"), ("UN", "Nations")}


def test_hyphenated_words_link_part_to_part():
    assert align("a well-known man", "well-known").links == {(1, 0), (2, 1), (3, 2)}
    assert align("well-known", "well known").links == {(0, 0), (2, 1)}


def test_different_numbers_never_link():
    assert words(align("two cats", "three cats")) == {("cats", "cats")}


def test_a_lone_paraphrase_needs_support_in_unrelated_sentences():
    assert align("The party won" + " at last" * 5, "Paint one side" + " again" * 9).links == set()
    assert align("The party won", "Paint one side").links == {(1, 2)}


def test_proportions_count_content_words():
    alignment = align("A big dog barked", "The hound barks")
    assert alignment.proportions() == pytest.approx((2 / 3, 1))
    assert alignment.pooled() == pytest.approx(4 / 5)


def test_random_text_aligns_with_itself_and_stays_in_bounds():
    rng = random.Random(0)
    vocabulary = [
        "the",
        "dog",
        "hound",
        "U.S.",
        "well-known",
        "-",
        ",",
        "Ann",
        "Lee",
        "is",
        "3",
        "up",
    ]
    texts = [" ".join(["cat", *rng.choices(vocabulary, k=rng.randint(1, 15))]) for _ in range(100)]
    sentences = Parser(entities=True).parse(texts)
    for first, second in zip(sentences, reversed(sentences), strict=True):
        same = align_sentences(first, first, PARAPHRASES).links
        assert same == {(i, i) for i in range(len(first))}
        for other in second, replace(second, entities=None):
            links = align_sentences(first, other, PARAPHRASES).links
            assert all(0 <= i < len(first) and 0 <= j < len(other) for i, j in links)


def test_long_repetitive_text_is_fully_aligned():
    dogs, hounds = flat(["dog"] * 500), flat(["hound"] * 500)
    assert align_sentences(dogs, dogs, PARAPHRASES).links == {(i, i) for i in range(500)}
    assert align_sentences(dogs, hounds, PARAPHRASES).pooled() > 0.99


def test_repeats_give_candidates_in_proportion_to_their_number():
    assert len(list(within_reach(range(5000), range(5000)))) <= 5000 * (2 * REACH + 1)
    assert len(list(within_reach(range(2), range(5000)))) == 2 * 5000
