"""The aligned Tree-LSTM's phrases and their costs against people's, beside the word aligner's.

python benchmarks/phrases.py RUN_FOLDER [--seen]

Pairs that the model was trained on are left out. --seen takes a tenth of those instead, for tuning.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from functools import partial

import numpy as np
from interpretable_sts import SOURCES, Annotated, Match, Tokens, alignment_f1, read_source
from runs import print_table
from scipy.stats import spearmanr

import treesim
from treesim.features.analysis import Analysis
from treesim.features.network_phrases import explain_phrases
from treesim.features.treelstm import TreeLSTMScore
from treesim.runtime.console import clean_exit
from treesim.runtime.progress import track
from treesim.text.lexicons.words import is_content
from treesim.text.parsing.chunks import find_phrases
from treesim.text.parsing.parser import Parser
from treesim.treelstm.aligned.inputs import ParsedPair
from treesim.treelstm.aligned.phrases import PhraseMatch

Phrases = Sequence[Sequence[Tokens]]


def by_aligner(reading: ParsedPair, phrases: Phrases) -> list[PhraseMatch]:
    """Phrases with the most links go together first. A match costs its unlinked content words."""
    owners = [{token: tuple(each) for each in side for token in each} for side in phrases]
    counts = Counter(
        (owners[0][i], owners[1][j])
        for i, j in sorted(reading.links)
        if i in owners[0] and j in owners[1]
    )
    spare, matches = [set(side.values()) for side in owners], []
    for (first, second), _ in counts.most_common():
        if first in spare[0] and second in spare[1]:
            spare[0].remove(first)
            spare[1].remove(second)
            matches.append((first, second))
    matches += [(it, ()) for it in sorted(spare[0])] + [((), it) for it in sorted(spare[1])]
    linked = [{link[side] for link in reading.links} for side in (0, 1)]

    def cost(match: Sequence[Tokens]) -> int:
        return sum(
            is_content(reading[side].lemmas[token]) and token not in linked[side]
            for side in (0, 1)
            for token in match[side]
        )

    return [PhraseMatch(*match, 0.0, cost(match)) for match in matches]


def judged(pair: Annotated, matches: Sequence[PhraseMatch]) -> tuple[np.ndarray, np.ndarray]:
    """Each match's cost, and how far below 5 people put its words, on average."""
    lost = {
        (side, token): 5 - score
        for match, score in zip(pair.matches, pair.scores, strict=True)
        for side in (0, 1)
        for token in match[side]
    }
    human = [
        np.mean([lost[side, t] for side, own in enumerate((it.first, it.second)) for t in own])
        for it in matches
    ]
    return np.array([it.cost for it in matches]), np.array(human)


def cost_figures(pairs: Sequence[Annotated], found: Sequence[list[PhraseMatch]]) -> list[float]:
    """Spearman within a pair, and how often the costliest is a phrase that people put under 4.

    Both are over the pairs that have phrases on each side of 4. Ties share the first place.
    """
    ranks, hits = [], []
    for costs, human in map(judged, pairs, found):
        if human.min() <= 1 < human.max():
            ranks.append(spearmanr(costs, human).statistic if np.ptp(costs) else 0)
            hits.append(np.mean(human[costs == costs.max()] > 1))
    return [float(np.mean(ranks)), float(np.mean(hits))]


def measure(family: TreeLSTMScore, pairs: Sequence[Annotated]) -> dict[str, list[float]]:
    analysis = Analysis([each.pair for each in pairs], Parser(family.needs_entities))
    parsed = analysis.parser.parse_tokens([side for each in pairs for side in each.tokens])
    analysis.sentences = list(zip(parsed[::2], parsed[1::2], strict=True))
    readings = family.maker_.readings(analysis)

    def by_network(reading: ParsedPair, phrases: Phrases, costs: bool) -> list[PhraseMatch]:
        predict = family.predict if costs else lambda pairs: np.zeros(len(pairs))
        make = partial(family.maker_.of_readings, analysis=analysis)
        return explain_phrases(reading, make, family.networks_, predict, phrases)

    given = [[each.phrases(0), each.phrases(1)] for each in pairs]
    own = [list(map(find_phrases, each)) for each in analysis.sentences]
    systems = {
        "Tree-LSTM": [
            list(map(partial(by_network, costs=True), track(readings, "Costing phrases"), given)),
            list(map(partial(by_network, costs=False), readings, own)),
        ],
        "Word aligner": [list(map(by_aligner, readings, each)) for each in (given, own)],
    }
    return {
        name: [
            *(alignment_f1(pairs, map(sides, it)) for it in found),
            *cost_figures(pairs, found[0]),
        ]
        for name, found in systems.items()
    }


def sides(matches: Sequence[PhraseMatch]) -> list[Match]:
    return [(each.first, each.second) for each in matches]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model")
    parser.add_argument("--seen", action="store_true")
    arguments = parser.parse_args()
    scorer, rows = treesim.load(arguments.model), []
    family = scorer.model.families.get("treelstm")
    settings = family.maker_.settings if isinstance(family, TreeLSTMScore) else None
    if not (settings and settings.aligned and settings.links):
        parser.error("Name a model whose aligned Tree-LSTM reads links, such as the stack.")
    for source in SOURCES:
        pairs = [
            it
            for it in read_source(source)
            if scorer.model.has_seen([it.pair])[0] == arguments.seen
        ]
        pairs = pairs[:: 10 if arguments.seen else 1]
        figures = measure(family, pairs) if pairs else {}
        rows += [[source, len(pairs), name, *each] for name, each in figures.items()]
    headings = ["F1, given phrases", "F1, own phrases", "Cost, Spearman", "Costliest is under 4"]
    print_table("Interpretable STS 2016", ["Source", "Pairs", "System", *headings], rows)


if __name__ == "__main__":
    with clean_exit():
        main()
