"""One pass of every family over a batch. All dividing of that work among processes is here."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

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

Tables = dict[str, pd.DataFrame]


class Analysed(NamedTuple):
    plan: Any
    # For each of the plan's pairs.
    features: np.ndarray
    findings: list[Findings]


@dataclass(frozen=True)
class Extraction:
    families: Mapping[str, Family]
    columns: list[str]
    parser: Parser
    read: Callable[[Any], Any]  # only Python and NumPy, so it may run in a fork
    plan: Callable[[Any], tuple[Any, Sequence[Pair]]]  # the pairs to analyse for what was read
    detail: Detail

    def __call__(self, items: Sequence[Any]) -> list[Analysed]:
        if is_light(self.families):
            return in_shares(self._whole, items, WHOLE_SHARE, portable=True)
        read = in_shares(lambda share: list(map(self.read, share)), items, READ_SHARE)
        return self._planned(read, [name for name, it in self.families.items() if it.forks])

    def _whole(self, items: Sequence[Any]) -> list[Analysed]:
        return self._planned(list(map(self.read, items)), [])

    def _planned(self, read: Sequence[Any], forking: Sequence[str]) -> list[Analysed]:
        plans = list(map(self.plan, read))
        analysis = Analysis([it for _, pairs in plans for it in pairs], self.parser, self.detail)
        features, findings = np.empty((0, len(self.columns))), [Findings() for _ in analysis.pairs]
        tables: Tables = {}
        if forking and len(analysis) >= 2 * FAMILY_SHARE:
            tables, findings = self._forked(forking, analysis)
        if analysis.pairs:
            tables |= self._run(
                [it for it in self.families if it not in tables], analysis, findings
            )
            features = join_tables(tables)[self.columns].to_numpy(np.float64)
        if self.detail is Detail.EVERYTHING and uses_parser(self.families):
            for found, sentences in zip(findings, analysis.sentences, strict=True):
                _add_trees(found, *sentences)
        if self.detail and (trees := given_trees(self.parser.pipeline)):
            _as_written(findings, analysis, load_treebank(trees).written)
        analysed, start = [], 0
        for plan, pairs in plans:
            rows = slice(start, start := start + len(pairs))
            analysed.append(Analysed(plan, features[rows], findings[rows] if self.detail else []))
        return analysed

    def _run(self, names: Sequence[str], analysis: Analysis, findings: list[Findings]) -> Tables:
        # Those that fork explain first, whether or not they did fork.
        names = sorted(names, key=lambda name: not self.families[name].forks)
        tables = {}
        for name in names:
            tables[name] = checked_transform(self.families[name], analysis)
            if self.detail:
                self.families[name].explain(analysis, findings)
        return tables

    def _forked(self, names: Sequence[str], analysis: Analysis) -> tuple[Tables, list[Findings]]:
        """Alignments stay in the other processes, so each also explains."""
        if uses_parser({name: self.families[name] for name in names}):
            _ = analysis.sentences  # parsed first, so that no text is parsed in two processes
        columns = {}

        def work(rows: Sequence[int]) -> list[tuple]:
            findings = [Findings() for _ in rows]
            tables = self._run(names, analysis.select(rows), findings)
            columns.update({name: table.columns for name, table in tables.items()})
            return list(zip(findings, *(it.to_numpy(float) for it in tables.values()), strict=True))

        found, *by_family = zip(*in_shares(work, range(len(analysis)), FAMILY_SHARE), strict=True)
        named = zip(names, by_family, strict=True)
        tables = {name: pd.DataFrame(np.array(rows), columns=columns[name]) for name, rows in named}
        return tables, list(found)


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


def join_tables(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """The families' tables side by side, with columns named `family.column`."""
    return pd.concat([table.add_prefix(f"{name}.") for name, table in tables.items()], axis=1)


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
