"""Readers for answers that people have marked against a reference: students' and LLMs'."""

import json
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple
from xml.etree import ElementTree

from treesim.data.pairs import STS_SCALE, Answer, Pair
from treesim.resources.download import fetch

_SEMEVAL = "myrosia/semeval-2013-task7/semeval-3way.zip"
_STUDENTS: dict[tuple[str, str], str | tuple[str, ...]] = {
    ("scientsbank", "train"): "training/3way/sciEntsBank/",
    ("scientsbank", "test"): "test/3way/sciEntsBank/test-unseen-domains/",
    ("scientsbank", "held_out"): (
        "test/3way/sciEntsBank/test-unseen-answers/",
        "test/3way/sciEntsBank/test-unseen-questions/",
    ),
    ("beetle", "held_out"): "test/3way/beetle/",
    ("beetle", "train"): "training/3way/beetle/",
}
_TRIVIA_TRAINING_ITEMS = 1500
TRIVIA_SYSTEMS = ("fid", "gpt35", "chatgpt", "gpt4")


class _Question(NamedTuple):
    text: str
    topic: str
    references: list[str]
    answers: list[ElementTree.Element]


# Picks one of an answer's references.
Choose = Callable[[str, Sequence[str]], str]


def first_reference(_answer: str, references: Sequence[str]) -> str:
    return references[0]


def student_answers(name: str, split: str, choose: Choose = first_reference) -> list[Answer]:
    """SemEval-2013 Task 7. A `domain` is a topic of the course."""
    return [
        Answer(
            _text(answer),
            choose(_text(answer), question.references),
            float(answer.get("accuracy") == "correct"),
            domain=question.topic,
            question=question.text,
            contradicts=answer.get("accuracy") == "contradictory",
        )
        for question in _questions(_SEMEVAL, _STUDENTS[name, split])
        for answer in question.answers
    ]


def saf_answers(split: str = "training") -> list[Answer]:
    """Each mark as a share of the best mark for its question, since their ranges differ."""
    return [
        Answer(answer, question.references[0], mark / best, question=question.text)
        for question, answer, mark, best in _saf_marks(split)
    ]


def trivia_answers(
    split: str, systems: Sequence[str] = TRIVIA_SYSTEMS, choose: Choose = first_reference
) -> list[Answer]:
    items = json.loads(fetch("wangcunxiang/QA-Eval/EVOUNA/TQ.json").read_bytes())
    items = items[:_TRIVIA_TRAINING_ITEMS] if split == "train" else items[_TRIVIA_TRAINING_ITEMS:]
    return [
        Answer(
            answer.strip(),
            choose(answer, item["golden_answer"].split("/")).strip(),
            float(verdict),
            question=item["question"].strip(),
        )
        for item in items
        if not item["improper"]
        for system in systems
        if isinstance(answer := item[f"answer_{system}"], str) and answer.strip()
        if isinstance(verdict := item[f"judge_{system}"], bool)
    ]


def scientsbank_pairs(split: str) -> list[Pair]:
    return _as_pairs(student_answers("scientsbank", split))


def saf_pairs() -> list[Pair]:
    return [
        Pair(answer, question.references[0], STS_SCALE.high * mark / best)
        for question, answer, mark, best in _saf_marks("training")
    ]


def triviaqa_pairs(split: str) -> list[Pair]:
    return _as_pairs(trivia_answers(split))


def _as_pairs(answers: Iterable[Answer]) -> list[Pair]:
    return [Pair(each.first, each.second, STS_SCALE.high * bool(each.gold)) for each in answers]


def _saf_marks(split: str) -> Iterator[tuple[_Question, str, float, float]]:
    for question in _questions("SebOchs/SAF/SAF2_0.zip", f"SAF2_0/{split}/"):
        marks = [float(_text(answer.find("score"))) for answer in question.answers]
        for answer, mark in zip(question.answers, marks, strict=True):
            yield question, _text(answer.find("response")), mark, max(marks)


def _questions(archive: str, folder: str | tuple[str, ...]) -> Iterator[_Question]:
    """In the order of the files' names."""
    with zipfile.ZipFile(fetch(archive)) as files:
        for name in sorted(files.namelist()):
            if name.startswith(folder) and name.endswith(".xml"):
                root = ElementTree.fromstring(files.read(name))
                yield _Question(
                    _text(root.find(".//questionText")),
                    root.get("module", ""),
                    list(map(_text, root.findall(".//referenceAnswer"))),
                    root.findall(".//studentAnswer"),
                )


def _text(element: ElementTree.Element | None) -> str:
    return "" if element is None else (element.text or "").strip()
