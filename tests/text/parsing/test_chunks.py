import random
from dataclasses import replace

import pytest

from treesim.errors import ConfigError
from treesim.text.mt_metrics.span_overlap import (
    CHUNK_COLUMNS,
    ENTITY_COLUMNS,
    chunk_overlaps,
    entity_overlaps,
)
from treesim.text.parsing.chunks import find_chunks, iob_labels
from treesim.text.parsing.sentence import Sentence


def tree(text):
    """A sentence from tokens written as word/tag/head/relation."""
    words, tags, heads, relations = zip(*(token.split("/") for token in text.split()), strict=True)
    return Sentence(words, words, tags, tuple(map(int, heads)), relations, (True,) * len(words))


def bracketed(sentence):
    return " ".join(
        f"[{label} {' '.join(sentence.words[start:stop])}]"
        for label, start, stop in find_chunks(sentence)
    )


DOG = tree("the/DT/1/det dog/NN/2/nsubj ran/VBD/-1/ROOT to/IN/2/prep town/NN/3/pobj ././2/punct")


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (DOG, "[NP the dog] [VP ran] [PP to] [NP town] [O .]"),
        (
            tree(
                "very/RB/1/advmod big/JJ/4/amod ,/,/4/punct red/JJ/4/amod dogs/NNS/7/nsubj "
                "did/VBD/7/aux not/RB/7/neg give/VB/-1/ROOT up/RP/7/prt easily/RB/7/advmod"
            ),
            "[NP very big , red dogs] [VP did not give] [PRT up] [ADVP easily]",
        ),
        (
            tree(
                "why/WRB/1/advmod ask/VB/-1/ROOT if/IN/4/mark it/PRP/4/nsubj is/VBZ/1/ccomp "
                "too/RB/6/advmod late/JJ/4/acomp to/TO/8/aux go/VB/6/xcomp"
            ),
            "[ADVP why] [VP ask] [SBAR if] [NP it] [VP is] [ADJP too late] [VP to go]",
        ),
    ],
)
def test_chunks_of_worked_examples(sentence, expected):
    assert bracketed(sentence) == expected


def test_iob_labels():
    assert iob_labels(find_chunks(DOG)) == ["B-NP", "I-NP", "B-VP", "B-PP", "B-NP", "O"]


def test_chunks_cover_any_tree_exactly_once():
    generator = random.Random(0)
    for _ in range(200):
        order = generator.sample(range(9), 9)
        heads = {node: generator.choice(order[:rank] or [-1]) for rank, node in enumerate(order)}
        tags = generator.choices(["NN", "VB", "JJ", "RB", "IN", ","], k=9)
        relations = generator.choices(["det", "amod", "aux", "advmod", "nsubj"], k=9)
        sentence = tree(" ".join(f"w/{tags[i]}/{heads[i]}/{relations[i]}" for i in range(9)))
        covered = [i for _, start, stop in find_chunks(sentence) for i in range(start, stop)]
        assert covered == list(range(9))


def test_chunk_overlap_of_a_worked_example():
    other = tree("A/DT/1/det Dog/NN/2/nsubj ran/VBD/-1/ROOT")
    found = dict(zip(CHUNK_COLUMNS, chunk_overlaps(DOG, other), strict=True))
    differing = {"np": 1 / 4, "pp": 0, "all": 2 / 6, "heads": 2 / 3, "whole": 1 / 5}
    assert found == dict.fromkeys(CHUNK_COLUMNS, 1) | differing


def test_entity_match_and_overlap_of_a_worked_example():
    plain = tree("Ada/NNP/1/compound King/NNP/-1/ROOT Rome/NNP/1/appos Oslo/NNP/1/appos")
    first = replace(plain, entities=("B-PERSON", "I-PERSON", "B-GPE", "B-GPE"))
    second = replace(plain, entities=("", "B-PERSON", "B-GPE", ""))
    found = dict(zip(ENTITY_COLUMNS, entity_overlaps(first, second), strict=True))
    matches = {"match_person": 0, "match_gpe": 1 / 2, "match_all": 1 / 4}
    overlaps = {"overlap_person": 1 / 2, "overlap_gpe": 1 / 2, "overlap_all": 2 / 4}
    assert found == dict.fromkeys(ENTITY_COLUMNS, 1) | matches | overlaps
    with pytest.raises(ConfigError, match="Leave that group out"):
        entity_overlaps(first, plain)
