"""Readers for pairs that do or do not say the same: PAWS, Quora, and questions by intent."""

import csv
import json

import numpy as np

from treesim.data.benchmarks.corpora import read_rows
from treesim.data.pairs import Pair, yes_or_no
from treesim.resources.download import fetch

PAWSX_LANGUAGES = ("de", "es", "fr", "zh")
# Neither publishes its training split here, so the development split stands in for it.
_FILES = {"train": "dev", "test": "test"}
_BANKING = "PolyAI-LDN/task-specific-datasets/banking_data/train.csv"
_CLINC = "clinc/oos-eval/data/data_full.json"
# A question's partner is one of this many that share the most words with it.
_NEIGHBOURS, _ANCHORS = 20, 3000


def paws_pairs(split: str) -> list[Pair]:
    path = fetch(f"mizt07/paraphrase-generation/data/paws/{_FILES[split]}.tsv")
    return [_pair(*row[1:]) for row in read_rows(path)[1:]]


def quora_pairs(split: str) -> list[Pair]:
    path = fetch(f"chenxingphh/rmib/data/quora/{_FILES[split]}.txt")
    return [_pair(*row) for row in read_rows(path)]


def pawsx_pairs(language: str) -> list[Pair]:
    """The development split, less the rows that the translators left as "NS"."""
    rows = read_rows(fetch(f"GautamGupta17/MESH/data/pawsx/dev-{language}.tsv"))
    return [
        Pair(first, second, yes_or_no(label == "1"), language, languages=(language, language))
        for first, second, label in rows
        if first not in ("", "NS") and second not in ("", "NS")
    ]


def banking_pairs() -> list[Pair]:
    with fetch(_BANKING).open(encoding="utf-8", newline="") as file:
        return pairs_by_intent(list(csv.reader(file))[1:])


def clinc_pairs() -> list[Pair]:
    return pairs_by_intent(json.loads(fetch(_CLINC).read_bytes())["train"])


def pairs_by_intent(questions: list[list[str]]) -> list[Pair]:
    """Questions beside others in like words, with yes for the same intent.

    Partners drawn from the whole collection would be told apart by their words alone.
    """
    from sklearn.feature_extraction.text import TfidfVectorizer

    texts, intents = zip(*questions, strict=True)
    words, random = TfidfVectorizer().fit_transform(texts), np.random.default_rng(0)
    by_word, pairs = words.T.tocsr(), []
    for row in random.permutation(len(texts))[:_ANCHORS]:
        # Rounded, so that every machine breaks ties alike.
        likeness = (words[row] @ by_word).toarray()[0].round(6)
        nearest = np.argsort(-likeness, kind="stable")[: _NEIGHBOURS + 1]
        other = random.choice(nearest[nearest != row])
        label = yes_or_no(intents[row] == intents[other])
        pairs.append(Pair(texts[row].strip(), texts[other].strip(), label))
    return pairs


def _pair(first: str, second: str, label: str) -> Pair:
    return Pair(first, second, yes_or_no(label == "1"))
