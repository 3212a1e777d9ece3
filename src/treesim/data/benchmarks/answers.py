"""Readers for answers that people have marked against a reference: students' and LLMs'."""

import json
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

from treesim.data.pairs import Pair, yes_or_no
from treesim.resources.download import fetch

_SEMEVAL = "myrosia/semeval-2013-task7/semeval-3way.zip"
_SCIENTSBANK = {
    "train": "training/3way/sciEntsBank/",
    "test": "test/3way/sciEntsBank/test-unseen-domains/",
}
_TRIVIA_TRAINING_ITEMS = 1500
_TRIVIA_SYSTEMS = ("fid", "gpt35", "chatgpt", "gpt4")


def scientsbank_pairs(split: str) -> list[Pair]:
    return [
        Pair(_text(answer), reference, yes_or_no(answer.get("accuracy") == "correct"))
        for reference, answers in _questions(_SEMEVAL, _SCIENTSBANK[split])
        for answer in answers
    ]


def saf_pairs() -> list[Pair]:
    """Each mark as a share of the best mark for its question, since their ranges differ."""
    pairs = []
    for reference, answers in _questions("SebOchs/SAF/SAF2_0.zip", "SAF2_0/training/"):
        marks = [float(_text(answer.find("score"))) for answer in answers]
        pairs += [
            Pair(_text(answer.find("response")), reference, 5 * mark / max(marks))
            for answer, mark in zip(answers, marks, strict=True)
        ]
    return pairs


def triviaqa_pairs(split: str) -> list[Pair]:
    items = json.loads(fetch("wangcunxiang/QA-Eval/EVOUNA/TQ.json").read_bytes())
    items = items[:_TRIVIA_TRAINING_ITEMS] if split == "train" else items[_TRIVIA_TRAINING_ITEMS:]
    return [
        Pair(answer.strip(), item["golden_answer"].split("/")[0].strip(), yes_or_no(verdict))
        for item in items
        if not item["improper"]
        for system in _TRIVIA_SYSTEMS
        if isinstance(answer := item[f"answer_{system}"], str) and answer.strip()
        if isinstance(verdict := item[f"judge_{system}"], bool)
    ]


def _questions(archive: str, folder: str) -> Iterator[tuple[str, list[ElementTree.Element]]]:
    """Each question's first reference and its answers, in the order of the files' names."""
    with zipfile.ZipFile(fetch(archive)) as files:
        for name in sorted(files.namelist()):
            if name.startswith(folder) and name.endswith(".xml"):
                question = ElementTree.fromstring(files.read(name))
                reference = _text(question.find(".//referenceAnswer"))
                yield reference, question.findall(".//studentAnswer")


def _text(element: ElementTree.Element | None) -> str:
    return "" if element is None else (element.text or "").strip()
