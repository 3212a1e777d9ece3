"""Fitting a veto: proposals that are known to be right or wrong, and a model for each case."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from treesim.data.overlap import pair_hashes
from treesim.data.pairs import Pair
from treesim.differences.aligned_pair import Side
from treesim.differences.edits import minimal_edits
from treesim.differences.veto import ANY_CASE, READ, Evidence, Veto, case_of
from treesim.features.analysis import Analysis
from treesim.features.conflicts import Conflicts
from treesim.features.earned import gather_evidence
from treesim.features.witness import Witness
from treesim.model.inputs import in_fixed_order
from treesim.text.parsing.parser import Parser
from treesim.text.parsing.sentence import Sentence
from treesim.text.reading import read_pair

# No higher, since many of the errors that are left are in the labels.
PRECISION = 0.95
THRESHOLDS = (0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.98)
NEVER = 2.0
LEAST_PROPOSALS = 20  # for a case to have weights and a threshold of its own
# A case's own weights are those of all cases, plus a part that is shrunk as by this factor.
OWN_SHARE = 0.5
MOST_EDITED_TOKENS = 24


class Proposal(NamedTuple):
    case: str
    evidence: Evidence
    right: bool
    source: str


def labelled_proposals(
    pairs: Sequence[Pair], rules: Conflicts, witness: Witness | None, per_case: int
) -> list[Proposal]:
    """Every wrong proposal, and about `per_case` right ones of each case from pairs and from edits.

    A proposal is right if its pair's `gold` is 0. Only pairs that are kept are read by `witness`.
    """
    parser = Parser(False, True, pipeline="small")

    def proposed(pairs: Sequence[Pair]) -> list[tuple[Any, ...]]:
        read = in_fixed_order([read_pair(each, True, rules.parse, "small") for each in pairs])
        found = list(zip(pairs, *rules.proposals(Analysis(read, parser)), strict=True))
        # Shuffled so that one more pair changes the choice of few others, whose states are stored.
        return [found[row] for row in pair_hashes(pairs).argsort()]

    given = proposed(pairs)
    clean = [pair for pair, _, conflicts in given if pair.gold and not conflicts]
    kept = [each for each in given if each[0].gold and each[2]]
    for found in given, proposed(list(_edited(clean, parser, 2 * per_case))):
        counts: Counter[str] = Counter()
        for pair, alignment, conflicts in found:
            if not pair.gold and conflicts and counts[case := case_of(conflicts[0])] < per_case:
                counts[case] += 1
                kept.append((pair, alignment, conflicts))
    evidence = gather_evidence([each[1:] for each in kept], witness, Analysis([], parser))
    return [
        Proposal(case_of(conflict), own, not pair.gold, pair.subset)
        for (pair, _, conflicts), each in zip(kept, evidence, strict=True)
        for conflict, own in zip(conflicts, each, strict=True)
    ]


def _edited(pairs: Sequence[Pair], parser: Parser, most: int) -> Iterator[Pair]:
    """An edited English text beside its paraphrase, or one time in four beside itself."""
    english = [each for each in pairs if each.languages[1] == "en"]
    counts: Counter[str] = Counter()
    for pair, sentence in zip(english, parser.parse([it.second for it in english]), strict=True):
        if len(sentence) > MOST_EDITED_TOKENS:
            continue
        chance = np.random.default_rng(seed := abs(int(pair_hashes([pair])[0])))
        for kind, text in [*minimal_edits(sentence, chance), *_without_an_item(sentence)][::-1]:
            if counts[kind] < most:
                counts[kind] += 1
                first = pair.first if seed % 4 else pair.second
                yield replace(pair, first=first, second=text, gold=0.0)
                break


def _without_an_item(sentence: Sentence) -> Iterator[tuple[str, str]]:
    side = Side(sentence)
    for token, relation in enumerate(side.relations):
        plain = side.tags[token][:2] == "NN" and not side.children[token]
        if relation == "conj" and plain and side.word(token - 1) == "and":
            quote = side.quote([token - 1, token])
            yield "list", side.text[: quote.start].rstrip(", ") + side.text[quote.stop :]
            return


def fit_veto(
    proposals: Sequence[Proposal], judge: Mapping[str, Any] | None, threshold: float | None = None
) -> tuple[Veto, np.ndarray]:
    """The veto, and whether each proposal is earned when its whole source is held out.

    Unless one `threshold` is given for all, each case gets its own.
    """
    cases, sources = (
        np.array([getattr(it, key) for it in proposals]) for key in ("case", "source")
    )
    right, asked = np.array([it.right for it in proposals]), ~np.isin(cases, list(READ))
    own = sorted(case for case, n in Counter(cases[asked].tolist()).items() if n >= LEAST_PROPOSALS)

    def fitted(rows: np.ndarray) -> Veto:
        return Veto(
            judge, _weights([proposals[row] for row in np.flatnonzero(rows).tolist()], own), {}
        )

    held_out = np.ones(len(proposals))
    for source in np.unique(sources):
        veto = fitted(asked & (sources != source))
        for row in np.flatnonzero(asked & (sources == source)).tolist():
            held_out[row] = veto.probability(cases[row], proposals[row].evidence)
    if threshold is None:
        groups = {ANY_CASE: asked} | {case: cases == case for case in own}
        thresholds = {case: _threshold(held_out[it], right[it]) for case, it in groups.items()}
    else:
        thresholds = {ANY_CASE: threshold}
    needed = np.array([thresholds.get(case, thresholds[ANY_CASE]) for case in cases])
    return replace(fitted(asked), thresholds=thresholds), ~asked | (held_out >= needed)


def _weights(proposals: Sequence[Proposal], cases: Sequence[str]) -> dict[str, dict[str, float]]:
    names = list(proposals[0].evidence)
    shared = np.array([[each.evidence[name] for name in names] for each in proposals])
    masks = [np.array([[each.case == case] for each in proposals]) for case in cases]
    columns = np.hstack([shared, *(OWN_SHARE * mask * shared for mask in masks)])
    model = LogisticRegression(C=3.0, fit_intercept=False, max_iter=2000)
    common, *own = model.fit(columns, [it.right for it in proposals]).coef_.reshape(-1, len(names))
    rows = zip([ANY_CASE, *cases], [common, *(common + OWN_SHARE * it for it in own)], strict=True)
    return {case: dict(zip(names, row.round(4).tolist(), strict=True)) for case, row in rows}


def _threshold(probabilities: np.ndarray, right: np.ndarray) -> float:
    """The lowest from which enough proposals are left, and nearly all of them are right."""
    for threshold in THRESHOLDS:
        kept = right[probabilities >= threshold]
        if len(kept) >= LEAST_PROPOSALS / 2 and kept.mean() >= PRECISION:
            return threshold
    return NEVER
