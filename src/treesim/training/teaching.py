"""The data set `taught`: many pairs that a model has labelled, for a smaller one to learn from."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.data.benchmarks.mixture import CORPORA, first_of, mixed
from treesim.data.benchmarks.unlabelled import banned_sentences, unlabelled_pairs
from treesim.data.overlap import remove_overlap, sentence_key
from treesim.data.pairs import Dataset, Pair, gold_scores
from treesim.errors import ConfigError
from treesim.features.row_cache import Texts, pair_rows
from treesim.resources import model_folder
from treesim.runtime.progress import hidden_bars
from treesim.tasks.models import load_scorer

# The unlabelled pairs that the teacher scores, by source, and the most words in one.
SHARES = {
    "sts": 8250,
    "sts_neighbours": 3650,
    "news_neighbours": 600,
    "neighbours": 2100,
    "question_neighbours": 2650,
    "one_translation": 2450,
    "intent_neighbours": 2200,
    "one_intent": 1650,
    "students": 800,
    "one_question": 550,
    "trivia": 550,
    "post_edits": 800,
    "entailments": 2200,
}
MOST_WORDS = 40
# Sources whose labels are no similarities, and the pairs that each gives beside the teacher's own.
RESCALED = {"paws": 3500, "scientsbank": 2200, "triviaqa": 2700, "post_edits": 0, "restatements": 0}
# Under Microsoft's research licence, or with two pairs that are.
RESTRICTED = ("MSRpar", "MSRvid", "SMTeuroparl")


def load_taught(teacher: str = "best", pairs: int | None = None, held_out: int = 200) -> Dataset:
    """Labels are cached as they are made, so a stopped run goes on where it was.

    Of each STS domain, `held_out` pairs are for validation, and the rest keep people's labels.
    """
    for name, count in ("pairs", 1 if pairs is None else pairs), ("held_out", held_out):
        if type(count) is not int or count < 1:
            raise ConfigError(f"Set data.{name} to a whole number, 1 or more.")
    scorer, sts = load_scorer(teacher), load_benchmark("sts2016")
    key = ["labels", model_folder.read_index(model_folder.find_model(teacher))["checksums"]]

    def score(chunk: list[Texts]) -> np.ndarray:
        with hidden_bars():
            return scorer.score(chunk)[:, None]

    def label(given: Sequence[Pair]) -> list[Pair]:
        texts = [(pair.first, pair.second) for pair in given]
        scores = pair_rows(texts, score, f"Labelling with {teacher}", key).reshape(-1)
        gold = sts.scale.convert(scores, scorer.scale).tolist()
        return [replace(pair, gold=each) for pair, each in zip(given, gold, strict=True)]

    val = mixed(sts, leave_out=RESTRICTED, pairs_per_domain=held_out).train
    train = list(mixed(sts, leave_out=RESTRICTED).train)
    train += label(remove_overlap(_chosen(unlabelled_pairs(), pairs), sts.train))
    guessed = []
    for name, count in RESCALED.items() if pairs is None else ():
        own = [replace(pair, subset=name, domain=name) for pair in CORPORA[name].read()]
        # The teacher's scores for the pairs that it learned from already follow their labels.
        known = list(compress(own, scorer.model.has_seen(own)))
        train += remove_overlap(scored := label(known), train)
        guessed += _by_verdict(first_of(remove_overlap(own, train), count), known, scored)
    train = [*train, *train, *guessed]  # scores teach more than the other labels, so count twice
    banned = banned_sentences()
    train = [it for it in train if banned.isdisjoint(map(sentence_key, it.typed))]
    return replace(sts, name="taught", train=remove_overlap(train, val), val=val, overlap_removed=0)


def _chosen(pairs: Sequence[Pair], count: int | None) -> list[Pair]:
    part, chosen = count / sum(SHARES.values()) if count else 1, []
    for source, share in SHARES.items():
        own = [it for it in pairs if it.subset == source]
        own = [it for it in own if len(f"{it.first} {it.second}".split()) <= MOST_WORDS]
        chosen += first_of(own, round(part * share))
    return chosen


def _by_verdict(pairs: Sequence[Pair], known: Sequence[Pair], scored: Sequence[Pair]) -> list[Pair]:
    """Each gets the teacher's mean score for the `known` pairs that have its verdict."""
    verdicts, scores = gold_scores(known), gold_scores(scored)
    return [
        replace(pair, gold=float(scores[verdicts == pair.gold].mean()))
        for pair in pairs
        if pair.gold in verdicts
    ]
