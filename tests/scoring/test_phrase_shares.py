"""What the phrases of a whole pair cost, and how that shows in its reasons."""

from itertools import permutations

import numpy as np
import pytest

from treesim.data.pairs import STS_SCALE
from treesim.differences.difference import Difference
from treesim.reports.compare.listed import listed_differences
from treesim.reports.compare.scored_pair import ScoredPair
from treesim.scoring.explanation import Explanation
from treesim.scoring.long_texts import blame
from treesim.treelstm.aligned.costs import PASSAGES
from treesim.treelstm.aligned.phrases import PhraseMatch

SENTENCES = [
    ("The council met on Monday evening.", "On Monday evening the council had a meeting."),
    ("Repairs would cost 2 million pounds.", "Repairs would cost 3 million pounds."),
    (
        "The mayor promised that the library is safe.",
        "The mayor promised that the library is safe.",
    ),
    ("A local firm will pay for a small cafe.", "A local firm will pay for a climbing wall."),
    ("Ticket prices would rise after the reopening.", "Ticket prices would fall after that."),
    ("A final vote will be held in September.", "A final vote will not be held in September."),
    ("Anyone can send comments by post.", "The evening ended with a minute of silence."),
]


def listed(texts, why):
    return listed_differences(ScoredPair(*texts, "mine", STS_SCALE, why)).differences


@pytest.mark.parametrize("seed", range(7))
def test_shares_add_up_for_one_sentence_or_many(fast, seed):
    chosen = np.random.default_rng(seed).permutation([*SENTENCES[:seed], SENTENCES[-1]])
    texts = [" ".join(side) for side in chosen.T]
    why, back = fast.explain(*texts), fast.explain(*texts[::-1])
    costs = np.array([each.cost for each in why.phrases]).clip(0)
    assert [each.share for each in why.phrases] == pytest.approx(costs / costs.sum())
    assert costs.sum() < 6  # a network that scores from 0 to 5 cannot give back much more
    assert {each.mirrored() for each in back.phrases} == set(why.phrases)
    top, shown = why.phrases[costs.argmax()], listed(texts, why)
    assert why.score >= 4 or any(
        {*top.first} & {*it.first} or {*top.second} & {*it.second} for it in shown
    )
    assert fast.estimate_and_explain([texts])[1][0].differences == why.differences


def test_in_a_very_long_sentence_the_cost_goes_to_the_phrase_that_changed(fast):
    start = ", and ".join(first[:-1] for first, _ in SENTENCES[:5] * 2)
    why = fast.explain(*(f"{start}, and {end}" for end in SENTENCES[5]))
    top = max(why.phrases, key=lambda it: it.share)
    assert len(why.phrases) > PASSAGES
    assert [why.tokens[1][token] for token in top.second] == ["will", "not", "be", "held"]
    assert top.share > 0.7


@pytest.mark.parametrize("size", [1, 2, 5])
def test_blame_is_what_a_part_adds_to_the_widest_gap_over_every_order(size):
    gaps = np.random.default_rng(size).integers(1, 5, size) / 5
    added = [
        np.diff(np.maximum.accumulate(gaps[list(order)]), prepend=0)[np.argsort(order)]
        for order in permutations(range(size))
    ]
    assert blame(gaps) == pytest.approx(np.mean(added, axis=0) / gaps.max())


@pytest.mark.parametrize(
    ("costly", "score", "added"),
    [
        (2, 3, []),  # shown already
        (6, 4.5, ["6"]),
        (7, 3, ['differently worded: "h" against "H2"']),
        (7, 4.5, []),
        (8, 3, []),  # the same word in both
    ],
)
def test_the_costliest_phrase_is_among_the_reasons_shown(costly, score, added):
    texts = "a b c d e f g h i", "1 2 3 4 5 6 7 H2 I"
    reasons = [Difference("replacement", str(n), (n,), (n,), 7 - n) for n in range(7)]
    phrases = [PhraseMatch((n,), (n,), 0.5, 1 if n == costly else 0.1) for n in range(9)]
    tokens = tuple(tuple(text.split()) for text in texts)
    why = Explanation(score, (0, 5), 3, {}, tokens, set(), reasons, [], phrases=phrases)
    assert [each.description for each in listed(texts, why)] == [*"01234", *added]
