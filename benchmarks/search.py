"""`rank`, `dedupe` and an index, beside the cosine of all-MiniLM-L6-v2.

python benchmarks/search.py query|banking|quora|shortlist|cosines|forecast [--model best] [--rows N]

--validation uses training rows in place of test rows. docs/methods/search.md explains the figures.
"""

import argparse
import random
import tempfile
import time
from collections.abc import Sequence
from functools import cache
from itertools import combinations
from unittest.mock import patch

import numpy as np
from runs import print_table
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from spreadsheets import sentences

import treesim
from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.data.benchmarks.paraphrases import banking_questions, quora_pairs
from treesim.runtime.console import clean_exit
from treesim.scoring.scorer import Scorer
from treesim.tasks.models import load_scorer
from treesim.tasks.search.dedupe import least_cosine
from treesim.tasks.search.shortlist.forecast import Forecast

PEER = "sentence-transformers/all-MiniLM-L6-v2"
THRESHOLDS = np.arange(34, 48) / 10
COSINES = np.arange(60, 96) / 100


@cache
def peer():
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(PEER, device="cpu")


def peer_vectors(texts: Sequence[str]) -> np.ndarray:
    return peer().encode(list(texts), normalize_embeddings=True)


def remembering(model: str) -> Scorer:
    """Its transformers' results are cached, for the measures that are not timed."""
    scorer = load_scorer(model)
    scorer.model.cache_parses = True
    return scorer


def query(model: str, rows: int | None, _validation: bool) -> None:
    """Queries take turns at being searched or scored first, as a second pass may be quicker."""
    texts = sentences((rows or 100_000) + 101)
    queries, texts = texts[:101], texts[101:]
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        treesim.Index.build(texts, model=model).save(folder)
        built = time.perf_counter()
        index = treesim.Index.load(folder)
        loaded = time.perf_counter()
    vectors, scorer = index.collection.meaning.vectors.astype(np.float32), index.scorer
    times, kept = [], []
    for number, text in enumerate(queries):
        vector = scorer.encode([text])
        nearest = np.argsort(-(vectors @ vector[0]))[:20]
        kept.append(np.isin(nearest, index.collection.meaning.nearest(vector, 20)[0].numbers))
        pairs, spent = [(text, texts[it]) for it in nearest], [0.0, 0.0]
        for side in (0, 1) if number % 2 else (1, 0):
            begun = time.perf_counter()
            scorer.score(pairs) if side else index.search([text])
            spent[side] = time.perf_counter() - begun
        times.append(spent)
    searching, scoring = np.mean(times[1:], axis=0)
    headings = ["Build, s", "Load, s", "Query, ms", "Scoring 20, ms", "Ratio", "Of the 20, found"]
    cells = [built - start, loaded - built, 1000 * searching, 1000 * scoring, searching / scoring]
    shown = [*(f"{cell:.2f}" for cell in cells), f"{np.mean(kept):.1%}"]
    print_table(f"An index of {len(texts):,} texts, with {model}", headings, [shown])


def banking_split(count: int, validation: bool) -> tuple[list[list[str]], list[list[str]]]:
    """Queries and the collection, each a text with its intent."""
    rows = banking_questions()
    if not validation:
        return random.Random(0).sample(banking_questions("test"), count), rows
    random.Random(0).shuffle(rows)
    return rows[:count], rows[count:]


def banking(model: str, rows: int | None, validation: bool) -> None:
    asked, known = banking_split(rows or (500 if model == "best" else 3080), validation)
    (queries, wanted), (texts, intents) = (zip(*it, strict=True) for it in (asked, known))
    found = treesim.rank(queries, texts, model=remembering(model), top=1)
    tops = {
        model: [matches[0].index for matches in found],
        PEER: (peer_vectors(queries) @ peer_vectors(texts).T).argmax(axis=1),
    }
    shares = [
        [name, f"{np.mean(np.array(intents)[it] == wanted):.1%}"] for name, it in tops.items()
    ]
    print_table(f"BANKING77, {len(queries):,} queries", ["System", "Right intent"], shares)


def quora_sample(split: str, count: int) -> tuple[list[str], set[tuple[int, int]]]:
    """The questions of labelled pairs, shuffled, and the pairs that those labels join."""
    pairs = random.Random(0).sample(quora_pairs(split), count // 2)
    texts = sorted({text for pair in pairs for text in (pair.first, pair.second)})
    random.Random(0).shuffle(texts)
    place = {text: at for at, text in enumerate(texts)}
    ends = np.array([(place[it.first], place[it.second]) for it in pairs if it.gold]).T
    graph = coo_array((np.ones(ends.shape[1]), tuple(ends)), shape=(len(texts), len(texts)))
    labels = connected_components(graph, directed=False)[1]
    return texts, joined([np.flatnonzero(labels == it).tolist() for it in set(labels)])


def joined(groups: Sequence[Sequence[int]]) -> set[tuple[int, int]]:
    return {pair for members in groups for pair in combinations(sorted(members), 2)}


def peer_groups(cosines: np.ndarray, threshold: float) -> list[list[int]]:
    """By the rule of `dedupe`, with every representative tried."""
    groups: dict[int, list[int]] = {}
    leads = np.zeros(len(cosines), bool)
    for row, own in enumerate(cosines):
        best = int((own * leads).argmax())
        leads[row] = not leads[best] or own[best] < threshold
        groups.setdefault(row if leads[row] else best, []).append(row)
    return list(groups.values())


def quora(model: str, rows: int | None, validation: bool) -> None:
    count, scorer = rows or (2000 if model == "best" else 4000), remembering(model)
    samples = {split: quora_sample(split, count) for split in ("train", "test")}

    @cache
    def peer_cosines(split: str) -> np.ndarray:
        return (vectors := peer_vectors(samples[split][0])) @ vectors.T

    def figures(name: str, split: str, threshold: float) -> list[float]:
        texts, true = samples[split]
        if name == PEER:
            found = joined(peer_groups(peer_cosines(split), threshold))
        else:
            groups = treesim.dedupe(texts, model=scorer, threshold=threshold)
            found = joined([group.members for group in groups])
        right = len(found & true)
        return [2 * right / (len(found) + len(true)), right / max(len(found), 1), right / len(true)]

    table = []
    for name, choices in (model, THRESHOLDS[::2]), (PEER, COSINES):
        chosen = max(choices.tolist(), key=lambda it: figures(name, "train", it)[0])
        table.append(
            [name, f"{chosen:g}", *figures(name, "train" if validation else "test", chosen)]
        )
    headings = ["System", "Threshold", "Pair F1", "Precision", "Recall"]
    print_table(f"Quora, {count:,} questions", headings, table)


def shortlist(model: str, rows: int | None, validation: bool) -> None:
    """BANKING77 is the hard case: one question has dozens of paraphrases."""
    count, reach = (rows or 50, 300) if model == "best" else (rows or 100, 1000)
    asked, known = banking_split(count, validation)
    sets = {"BANKING77": ([it[0] for it in asked], [it[0] for it in known])}
    if model != "best":
        pairs = quora_pairs("train" if validation else "test")
        sets["Quora"] = [it.first for it in pairs[:count]], [it.second for it in pairs]
    scorer, table = remembering(model), []
    for name, (queries, texts) in sets.items():
        found = treesim.rank(queries, texts, model=scorer, top=None, floor=4)
        kept = {(at, match.index) for at, matches in enumerate(found) for match in matches}
        order = np.argsort(-peer_vectors(queries) @ peer_vectors(texts).T, axis=1)[:, :reach]
        places = [(at, int(row)) for at, own in enumerate(order) for row in own]
        scores = scorer.score([(queries[at], texts[row]) for at, row in places])
        wanted = {it for it, score in zip(places, scores, strict=True) if score >= 4} | kept
        nearest = {(at, int(row)) for at, own in enumerate(order) for row in own[:20]}
        shares = [f"{len(it & wanted) / len(wanted):.1%}" for it in (kept, nearest)]
        table.append([name, f"{len(texts):,}", len(wanted), *shares])
    headings = ["Texts", "Rows", "Pairs of 4 or more", "Kept", "Among the peer's 20 nearest"]
    print_table(f"{count} queries against their {reach:,} nearest, with {model}", headings, table)


def cosines(model: str, rows: int | None, _validation: bool) -> None:
    """Whether the cosine under which `dedupe` skips a pair suits a model. It uses training rows."""
    pairs = [*load_benchmark("sts2016").train, *quora_pairs("train")[:5000]]
    pairs, scorer = random.Random(0).sample(pairs, rows or 6000), remembering(model)
    first, second = (
        scorer.encode(it.first for it in pairs),
        scorer.encode(it.second for it in pairs),
    )
    found, scores, table = (first * second).sum(axis=1), scorer.score(pairs), []
    for threshold in 2, 3, 3.5, 4, 4.5:
        own, least = found[scores >= threshold], least_cosine(threshold, scorer)
        lowest = np.quantile(own, [0.002, 0.01])
        table.append([f"{threshold:g}", len(own), least, f"{np.mean(own < least):.2%}", *lowest])
    headings = ["Threshold", "Matches", "Limit", "Under it", "1 in 500 is under", "1 in 100"]
    print_table(f"Cosines of {len(pairs):,} pairs, with {model}", headings, table)


def forecast(model: str, rows: int | None, _validation: bool) -> None:
    """What `dedupe` merges and scores, with and without its forecast. It uses training rows."""
    count, scorer, table = rows or 3000, remembering(model), []
    banking = sorted(banking_questions(), key=lambda it: it[1])[:count]  # few intents, so crowded
    sets = {
        "Mixed": sentences(count),
        "BANKING77": [text for text, _ in random.Random(0).sample(banking, len(banking))],
        "Quora": quora_sample("train", count)[0],
    }

    def figures(texts: list[str]) -> list[int]:
        with patch.object(
            Scorer, "estimate_and_flag", autospec=True, side_effect=Scorer.estimate_and_flag
        ) as spy:
            merged = len(texts) - len(treesim.dedupe(texts, model=scorer))
        return [merged, sum(len(call.args[1]) for call in spy.call_args_list)]

    for name, texts in sets.items():
        with patch.object(Forecast, "line", return_value=None):
            without = figures(texts)
        table.append([name, len(texts), *figures(texts), *without])
    headings = ["Texts", "Rows", "Merged", "Pairs scored", "Merged without it", "Pairs without it"]
    print_table(f"dedupe's forecast, with {model}", headings, table)


def main() -> None:
    measures = {
        each.__name__: each for each in (query, banking, quora, shortlist, cosines, forecast)
    }
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--model", default="best")
    parser.add_argument("--rows", type=int, help="of the index, or of the queries or questions")
    parser.add_argument("--validation", action="store_true")
    options = parser.parse_args()
    measures[options.measure](options.model, options.rows, options.validation)


if __name__ == "__main__":
    with clean_exit():
        main()
