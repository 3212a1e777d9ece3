"""The aligned network's account of a pair: the phrases that match, and what each costs."""

from collections.abc import Callable, Sequence

import numpy as np

from treesim.differences.mismatches import Matched, find_mismatches
from treesim.features.family import Findings
from treesim.text.parsing.chunks import find_phrases
from treesim.text.parsing.sentence import Sentence
from treesim.treelstm.aligned.costs import Predict, with_costs
from treesim.treelstm.aligned.inputs import ParsedPair
from treesim.treelstm.aligned.lexical import links_and_marks
from treesim.treelstm.aligned.matches import own_cosines, word_matches
from treesim.treelstm.aligned.pairs import AlignedPairs
from treesim.treelstm.aligned.phrases import PhraseMatch, Phrases, in_reading_order, match_phrases
from treesim.treelstm.aligned.scoring import soft_alignment
from treesim.treelstm.settings import Settings
from treesim.treelstm.trained import TrainedNetwork

# Of a word's match. The rest is the encoder's, which knows synonyms better.
JUDGES_PART = 0.7


def add_mismatches(
    found: Findings, reading: ParsedPair, nodes: AlignedPairs, row: int, joint: Sequence[bool]
) -> None:
    """`joint` says of each transformer whether it has read the two texts together. One has."""
    judge = joint.index(True)
    encoder = judge if all(joint) else joint.index(False)
    sides = zip(reading[:2], word_matches(nodes, row), own_cosines(nodes, row), strict=True)
    matched = []
    for sentence, matches, cosines in sides:
        fit = JUDGES_PART * cosines[:, judge] + (1 - JUDGES_PART) * cosines[:, encoder]
        mismatch = (1 - fit).clip(0, 1).round(4).tolist()
        matched.append(Matched(sentence, matches.partners.tolist(), mismatch))
    first, second = matched
    found.mismatch = tuple(first.mismatch), tuple(second.mismatch)
    found.mismatches = find_mismatches(first, second)


def explain_phrases(
    reading: ParsedPair,
    make: Callable[[Sequence[ParsedPair]], AlignedPairs],
    networks: Sequence[TrainedNetwork],
    predict: Predict,
    phrases: Sequence[Phrases] = (),
) -> list[PhraseMatch]:
    """`phrases`, for each sentence, take the place of those that the parse gives."""
    sentences = reading.first, reading.second
    if reading.first.text > reading.second.text:  # so that both orders draw the same samples
        exchanged = explain_phrases(reading.mirrored(), make, networks, predict, phrases[::-1])
        return in_reading_order([each.mirrored() for each in exchanged])
    pair = make([reading])
    evidence = pair.evidence.astype(np.float64)
    attention = np.mean([soft_alignment(each.weights, evidence) for each in networks], axis=0)
    matches = match_phrases(pair, attention, *(phrases or map(find_phrases, sentences)))
    links = [_own_links(each, networks[0].settings) for each in sentences]
    mended = make(list(map(ParsedPair, sentences, sentences, links)))
    ours, theirs = ([word.casefold() for word in each.words] for each in sentences)
    reworded = [[ours[i] for i in it.first] != [theirs[j] for j in it.second] for it in matches]
    return with_costs(matches, np.array(reworded), pair, mended, predict)


def _own_links(sentence: Sentence, settings: Settings) -> list[tuple[int, int]]:
    """Those of a sentence beside itself."""
    if settings.links and settings.lexical:
        return links_and_marks(sentence, sentence)[0]
    return [(i, i) for i in range(len(sentence) * settings.links)]
