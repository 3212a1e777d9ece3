"""Whether an answer says what one short reference says: rules, and a model for the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from treesim.checking.inputs import Case
from treesim.checking.verdict import Limits
from treesim.data.overlap import sentence_key
from treesim.data.pairs import Answer
from treesim.features.analysis import Detail
from treesim.features.directed import DirectedTreeLSTM
from treesim.grading.final_answer import final_answer
from treesim.grading.options import option_text, picked_letters
from treesim.grading.reading import ReadAnswer, cleaned, read_answer
from treesim.grading.ruling import Outlook, Rule, Ruling, is_undecided
from treesim.grading.terms import quoted
from treesim.model.model import CHUNK, Model
from treesim.resources.pipeline import Pipeline
from treesim.runtime.progress import track
from treesim.text.batching import bounded_batches
from treesim.text.foreign import UNKNOWN_WORDS, doubt_about
from treesim.treelstm.engines.plain import expit

_CONFLICT_COLUMN = "conflicts.decisive_scaled"
# From here on, a conflict that the parser finds is all that parts the two texts.
_ONLY_CONFLICT = 0.99
_FOR_POINTS = Rule.equal, Rule.empty, Rule.refusal, Rule.refusal_in_part
_HEDGES = Rule.hedge, Rule.alternative


class Examined(NamedTuple):
    """An answer against one reference. With a firm ruling, it has no features."""

    answer: ReadAnswer
    features: np.ndarray | None
    ruling: Ruling | None
    probability: float
    opposed: bool = False  # if it is not correct, it contradicts
    answer_to: int = 0  # which of the references it is
    unstated: str = ""  # the phrase that is stated least, if the model can tell
    opposition: float = 0.0  # the model's probability for `opposed`

    @property
    def risk(self) -> float:
        """The probability that it contradicts."""
        return (1 - self.probability) * self.opposition

    @property
    def settled(self) -> bool:
        """Whether a rule leaves its points no say."""
        return bool(self.ruling and (self.ruling.firm or self.ruling.fails))


@dataclass(eq=False, repr=False)
class Judge:
    model: Model
    limits: Limits
    # A weight for each column, then an intercept. Above 0, a wrong answer is contradictory.
    contradiction: Sequence[float]
    ruled: bool = True  # a judge of points goes by its model, since most rules are about names

    def examine(self, cases: Sequence[Case]) -> Iterator[Examined | None]:
        """Each answer against the reference that counts, if it has any."""
        chunks = list(bounded_batches(cases, *CHUNK, Case.length))
        directed = any(isinstance(it, DirectedTreeLSTM) for it in self.model.families.values())
        for chunk in track(chunks, "Judging"):
            detail = Detail.REASONS if directed else Detail.SCORES
            analysed = self.model.analyse(chunk, self._read, _plan, detail)
            rows = np.vstack([each.features for each in analysed])
            learned = zip(rows, self.model.scores(rows).tolist(), strict=True)
            for plan, _, findings in analysed:
                phrases = (it.unstated for it in findings)
                found = (
                    self.examined(it, *next(learned), next(phrases, ""))
                    if own
                    else self.examined(it)
                    for it, own in plan
                )
                yield self._counting([it._replace(answer_to=at) for at, it in enumerate(found)])

    def _read(self, case: Case) -> list[ReadAnswer]:
        return [read_for(pair, self.model.pipeline, self.ruled) for pair in _pairs(case)]

    def ruling_on(self, answer: ReadAnswer, features: np.ndarray | None) -> Ruling | None:
        marking = answer.marking
        open_ = self.ruled and is_undecided(marking.ruling)
        if not open_ or features is None or not marking.same_words:
            return marking.ruling
        if (
            dict(zip(self.model.columns, features, strict=True)).get(_CONFLICT_COLUMN, 0)
            < _ONLY_CONFLICT
        ):
            return marking.ruling
        turned = (
            f"The answer has the words of {quoted(answer.typed[1])}, and turns its sense round."
        )
        return Rule.words_swapped(next(iter(marking.conflicts), turned))

    def examined(
        self,
        answer: ReadAnswer,
        features: np.ndarray | None = None,
        learned: float = 0.0,
        unstated: str = "",
    ) -> Examined:
        ruling = self.ruling_on(answer, features)
        if features is None or (ruling and (ruling.fails or ruling.rule is Rule.refusal_in_part)):
            opposed, opposition = bool(ruling and ruling.rule.contradicts), 0.0
        else:
            opposition = float(expit(np.append(features, 1) @ np.array(self.contradiction)))
            opposed = opposition > 0.5
        probability = self.limits.bounded(float(learned), ruling)
        return Examined(answer, features, ruling, probability, opposed, 0, unstated, opposition)

    def _counting(self, examined: list[Examined]) -> Examined | None:
        if len(examined) < 2:
            return next(iter(examined), None)
        hedged = [it for it in examined if it.ruling and it.ruling.rule in _HEDGES]
        keys = [sentence_key(it.answer.second) for it in hedged]
        if any(one not in other and other not in one for one, other in combinations(keys, 2)):
            ruling = Rule.two_references("The answer states two of the references.")
            return hedged[0]._replace(ruling=ruling, probability=self.limits.bounded(1, ruling))
        # To deny or hedge one reference is not made good by being rather like another.
        stated = any(_outlook(it.ruling) in (Outlook.RIGHT, Outlook.LIKELY) for it in examined)
        evading = [it for it in examined if it.ruling and it.answer.marking.complete and not stated]
        return max(evading or examined, key=lambda it: it.probability)

    def doubts(self, examined: Examined) -> list[str]:
        """About the texts' language."""
        if _outlook(examined.ruling) is Outlook.RIGHT:
            return []
        answer = examined.answer
        vectors = self.model.english_vectors()
        texts = {"answer": answer.first, "reference": answer.second} if vectors else {}
        found = {
            name: text and vectors and doubt_about(text, vectors) for name, text in texts.items()
        }
        # Where a name is asked for, a rare word is no surprise.
        usual = (None, "", *[UNKNOWN_WORDS] * answer.marking.short)
        return [f"The {name} {doubt}." for name, doubt in found.items() if doubt not in usual]


def read_for(pair: Answer, pipeline: Pipeline, ruled: bool) -> ReadAnswer:
    answer = read_answer(pair, pipeline)
    ruling = answer.marking.ruling
    if ruled or not ruling or ruling.rule in _FOR_POINTS:
        return answer
    return replace(answer, marking=replace(answer.marking, ruling=None))


def _plan(read: list[ReadAnswer]) -> tuple[list[tuple[ReadAnswer, bool]], list[ReadAnswer]]:
    """Which readings the model sees. One reference that a rule finds stated spares it all."""
    settled = any(_outlook(it.marking.ruling) is Outlook.RIGHT for it in read)
    plan = [(it, not (settled or (it.marking.ruling and it.marking.ruling.firm))) for it in read]
    return plan, [it for it, analysed in plan if analysed]


def _outlook(ruling: Ruling | None) -> Outlook | None:
    return ruling.outlook if ruling else None


def _pairs(case: Case) -> list[Answer]:
    def worded(reference: str) -> str:
        """An answer that gives no letter is compared with the option's text."""
        text = option_text(cleaned(reference), cleaned(case.question))
        return (
            text
            if text
            and not picked_letters(
                cleaned(final_answer(case.answer, case.question)), cleaned(case.question)
            )
            else reference
        )

    references = [it for it in case.references if cleaned(it)]
    return [Answer(case.answer, worded(it), question=case.question) for it in references]
