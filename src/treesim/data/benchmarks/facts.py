"""Readers for texts that do or do not state a fact: summaries, and entailment pairs."""

import csv
import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from treesim.data.pairs import Answer
from treesim.resources.download import fetch, manifest

_REALSUMM = "ZhangShiyue/Lite2-3Pyramid/data/REALSumm"
_REALSUMM_SPLITS = {"train": slice(34), "val": slice(34, 50), "test": slice(50, 100)}
_PROTOCOLS = "google-research-datasets/Textual-Entailment-New-Protocols/data/{}/train.tsv"
PROTOCOL_NAMES = "base", "contrast", "edit_other", "edit_premise"
ENTAILMENT_FILES = {
    **{it: _PROTOCOLS.format(it) for it in PROTOCOL_NAMES},
    "counterfactual": "acmi-lab/counterfactually-augmented-data/NLI/all_combined/train.tsv",
}
_WIKIPEDIA = "nyu-mll/semi-automatic-nli/data/base_wiki/train.jsonl"
_CANNOT = (
    "dmlls/cannot-dataset/datasets/wikifactcheck-english/processed/wikifactcheck_english_1.tsv"
)


class Summary(NamedTuple):
    text: str
    reference: str
    facts: list[tuple[str, bool]]  # the reference's, and whether people found each in the summary


def summaries(split: str) -> Iterator[Summary]:
    """REALSumm: 25 systems' summaries of each of 100 articles."""

    def lines(name: str) -> list[str]:
        return fetch(f"{_REALSUMM}/{name}").read_text("utf-8").splitlines()[_REALSUMM_SPLITS[split]]

    marked = (it.replace("<t>", "").replace("</t>", "") for it in lines("references.txt"))
    references, facts = [" ".join(it.split()) for it in marked], lines("SCUs.txt")
    names = (it.rpartition("/")[2] for it in manifest() if it.startswith(f"{_REALSUMM}/labels/"))
    for system in sorted(name.removesuffix(".label") for name in names):
        own = lines(f"summaries/{system}.summary"), lines(f"labels/{system}.label")
        for text, labels, reference, units in zip(*own, references, facts, strict=True):
            found = zip(units.split("\t"), labels.split("\t"), strict=True)
            yield Summary(text, reference, [(unit, label == "1") for unit, label in found])


def summary_facts(split: str) -> list[Answer]:
    """A summary of the same article leaves facts out, and hardly ever contradicts one."""
    return [
        Answer(each.text, fact, float(found), origin=each.reference, contradicts=False)
        for each in summaries(split)
        for fact, found in each.facts
    ]


def summary_shares(split: str) -> list[Answer]:
    """The label is the share of the reference's facts that people found."""
    return [
        Answer(each.text, each.reference, sum(found for _, found in each.facts) / len(each.facts))
        for each in summaries(split)
    ]


class Marked(NamedTuple):
    answer: Answer  # its label is the share of the points that it states
    points: list[tuple[str, str]]  # each with its state: s, m or c


def model_labelled(subset: str, split: str) -> Iterator[Marked]:
    """`pupils`, `replies` or `sentences`. Every fourth question is for validation."""
    lines = Path(__file__).with_name("points.jsonl").read_text("utf-8").splitlines()
    own = [it for it in map(json.loads, lines) if it["subset"] == subset]
    for item in (it for at, it in enumerate(own) if (at % 4 == 3) == (split == "val")):
        reference = item.get("reference") or " ".join(item["points"])
        for text, states in item["answers"]:
            share = states.count("s") / len(states)
            answer = Answer(text, reference, share, subset, question=item["question"])
            yield Marked(answer, list(zip(item["points"], states, strict=True)))


def entailment_pairs(name: str) -> list[Answer]:
    return [
        _entailment(row["sentence1"], row["sentence2"], row["gold_label"])
        for row in _records(ENTAILMENT_FILES[name])
    ]


def wikipedia_pairs() -> list[Answer]:
    rows = map(json.loads, fetch(_WIKIPEDIA).read_text("utf-8").splitlines())
    return [_entailment(row["premise"], row["hypothesis"], row["label"]) for row in rows]


def refutations() -> list[Answer]:
    return [_entailment(row["negated"], row["sentence"], "c") for row in _records(_CANNOT)]


def _entailment(premise: str, hypothesis: str, label: str) -> Answer:
    texts = premise.strip(), hypothesis.strip()
    return Answer(*texts, float(label[0] == "e"), contradicts=label[0] == "c")


def _records(path: str) -> list[dict[str, str]]:
    with fetch(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))
