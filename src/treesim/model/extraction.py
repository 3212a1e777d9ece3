"""One pass of every family over a batch. All dividing of that work among processes is here."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from treesim.data.pairs import Pair
from treesim.features.analysis import Analysis, Detail
from treesim.features.checks import checked_transform
from treesim.features.family import Family, Findings, pipeline_of
from treesim.resources.pipeline import given_trees, pipeline_language
from treesim.runtime.parallel import in_shares
from treesim.text.parsing.parser import Parser
from treesim.text.parsing.sentence import Sentence
from treesim.text.parsing.treebank import load_treebank

# The fewest items that repay a process: for the whole pass, for reading, and for the families.
WHOLE_SHARE, READ_SHARE, FAMILY_SHARE = 64, 400, 48


class Analysed(NamedTuple):
    plan: Any
    # For each of the plan's pairs.
    features: np.ndarray
    findings: list[Findings]


class Deferral(NamedTuple):
    """A family that runs last, and only for some pairs. Its columns are 0 for the others."""

    family: str
    needed: Callable[[Sequence[Any], np.ndarray], np.ndarray]  # from the plans and other columns


@dataclass(frozen=True)
class Extraction:
    families: Mapping[str, Family]
    columns: list[str]
    parser: Parser
    read: Callable[[Any], Any]  # only Python and NumPy, so it may run in a fork
    plan: Callable[[Any], tuple[Any, Sequence[Pair]]]  # the pairs to analyse for what was read
    detail: Detail
    deferral: Deferral | None = None

    def __call__(
        self, items: Sequence[Any], conclude: Callable[[list[Analysed]], list[Any]], forks: bool
    ) -> list[Any]:
        """If `conclude` and the deferral may run in a fork, only results leave other processes."""
        if not is_light(self.families):
            read = in_shares(lambda share: list(map(self.read, share)), items, READ_SHARE)
            return conclude(self._planned(read, forking=True))
        if forks:
            return self.parser.memory.in_shares(partial(self._whole, conclude), items, WHOLE_SHARE)
        eager = partial(replace(self, deferral=None)._whole, list)
        return conclude(self.parser.memory.in_shares(eager, items, WHOLE_SHARE))

    def _whole(
        self, conclude: Callable[[list[Analysed]], list[Any]], items: Sequence[Any]
    ) -> list[Any]:
        return conclude(self._planned(list(map(self.read, items)), forking=False))

    def _planned(self, read: Sequence[Any], forking: bool) -> list[Analysed]:
        plans = list(map(self.plan, read))
        analysis = Analysis([it for _, pairs in plans for it in pairs], self.parser, self.detail)
        later = self.deferral
        first = [name for name in self.families if not later or name != later.family]
        features, findings = self._features(first, analysis, forking)
        if later and analysis.pairs:
            rows = np.flatnonzero(later.needed([plan for plan, _ in plans], features)).tolist()
            some = analysis if len(rows) == len(analysis) else analysis.select(rows)
            features[rows] += self._features([later.family], some, forking)[0]
        if self.detail is Detail.EVERYTHING and uses_parser(self.families):
            for found, sentences in zip(findings, analysis.sentences, strict=True):
                _add_trees(found, *sentences)
        if self.detail and (trees := given_trees(self.parser.pipeline)):
            _as_written(findings, analysis, load_treebank(trees).written)
        analysed, start = [], 0
        for plan, pairs in plans:
            own = slice(start, start := start + len(pairs))
            analysed.append(Analysed(plan, features[own], findings[own]))
        return analysed

    def _features(
        self, names: Sequence[str], analysis: Analysis, forking: bool
    ) -> tuple[np.ndarray, list[Findings]]:
        """Every column, with 0 in those of the families that are not named."""
        forkable = [name for name in names if self.families[name].forks]
        # Those that fork explain first, whether or not they do fork.
        others = [name for name in names if name not in forkable]
        findings = [Findings() for _ in analysis.pairs] if self.detail else []
        if not (forking and forkable and len(analysis) >= 2 * FAMILY_SHARE):
            return self._run([*forkable, *others], analysis, findings), findings
        features, findings = self._forked(forkable, analysis)
        return features + self._run(others, analysis, findings), findings

    def _run(
        self, names: Sequence[str], analysis: Analysis, findings: list[Findings]
    ) -> np.ndarray:
        features = np.zeros((len(analysis), len(self.columns)))
        for name in names if analysis.pairs else ():
            table = checked_transform(self.families[name], analysis)
            for place, column in enumerate(self.columns):
                if column.startswith(f"{name}."):
                    features[:, place] = table[column[len(name) + 1 :]]
            if self.detail:
                self.families[name].explain(analysis, findings)
        return features

    def _forked(
        self, names: Sequence[str], analysis: Analysis
    ) -> tuple[np.ndarray, list[Findings]]:
        """Alignments stay in the other processes, so each also explains."""
        if uses_parser({name: self.families[name] for name in names}):
            _ = analysis.sentences  # parsed first, so that no text is parsed in two processes

        def work(rows: Sequence[int]) -> list[tuple]:
            features, findings = self._features(names, analysis.select(rows), forking=False)
            return list(zip_longest(features, findings))

        features, findings = zip(*in_shares(work, range(len(analysis)), FAMILY_SHARE), strict=True)
        return np.array(features), list(findings) if self.detail else []


def is_light(families: Mapping[str, Family]) -> bool:
    """Whether another process can take pairs from raw text to features, with little to load."""
    simple = all(each.forks and not each.needs_entities for each in families.values())
    return simple and pipeline_of(families) == "small"


def uses_parser(families: Mapping[str, Family]) -> bool:
    return any("parser" in family.resources() for family in families.values())


def reads_english(families: Mapping[str, Family]) -> bool:
    return pipeline_language(pipeline_of(families)) == "en" and uses_parser(families)


def parser_for(families: Mapping[str, Family], cache: bool, memory: int = 0) -> Parser:
    entities = any(family.needs_entities for family in families.values())
    return Parser(entities, cache, memory, pipeline_of(families))


def _as_written(
    findings: Sequence[Findings], analysis: Analysis, written: Callable[[str], tuple[str, ...]]
) -> None:
    """A treebank's words need not be in the text, which has "del" for "de" and "el"."""
    for found, texts, sentences in zip(findings, analysis.texts, analysis.sentences, strict=True):
        if found.tokens == tuple(each.words for each in sentences):
            found.tokens = written(texts[0]), written(texts[1])


def _add_trees(found: Findings, first: Sentence, second: Sentence) -> None:
    # An encoder has tokens of its own, which the parser's trees do not fit.
    if found.tokens in (((), ()), words := (first.words, second.words)):
        found.tokens, found.heads = words, (first.heads, second.heads)
        found.relations = first.relations, second.relations
