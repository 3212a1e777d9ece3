"""RTM's features as a family: one machine for each language pair in the data."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import numpy as np
import pandas as pd
from pydantic import Field, PositiveInt

from treesim.data import pools
from treesim.data.overlap import sentence_key
from treesim.data.pairs import Pair
from treesim.errors import ConfigError, DataError, ResourceUnavailableError
from treesim.features.analysis import Analysis
from treesim.features.family import Family, Training
from treesim.rtm import mtpps
from treesim.rtm.fda import Decay
from treesim.rtm.machine import Machine
from treesim.rtm.mtpps import Group
from treesim.rtm.selection import Line, Selector
from treesim.rtm.tokens import tokenise
from treesim.runtime.progress import track

log = logging.getLogger(__name__)

Codes = tuple[str, ...]  # one language, or a source and a target
CHUNK = 1000


@dataclass
class RTMFeatures(Family):
    groups: Annotated[tuple[Group, ...], Field(min_length=1)] = get_args(Group)
    # The public pools, the training sentences, or a file for each language.
    corpus: str | dict[str, str] = "pools"
    model_corpus: dict[str, str] | None = None  # for the language models; by default `corpus`
    interpretants: PositiveInt = 50_000
    model_sentences: PositiveInt = 80_000
    share: Annotated[float, Field(gt=0, le=1)] = 0.75  # the most of a pool that is selected
    selection: Literal["fda", "random"] = "fda"
    parts: PositiveInt = 2
    prefix: PositiveInt | None = 4
    transductive: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.corpus, str) and self.corpus not in ("pools", "training"):
            raise ConfigError(
                f"RTM's corpus cannot be {self.corpus!r}. Set it to pools, to training, or to a "
                "file for each language, as in 'model.features.rtm.corpus={en:FILE}'."
            )

    def fit_transform(self, analysis: Analysis, training: Training) -> pd.DataFrame:
        if self.corpus != "training":
            self._fit(training)
            return self.transform(analysis)
        # A sentence looks fluent and familiar to a machine that holds it, as no new one will.
        tables = []
        for fold in np.unique(training.folds):
            own, others = (
                np.flatnonzero(rows).tolist()
                for rows in (training.folds == fold, training.folds != fold)
            )
            self._fit(training, [analysis.pairs[row] for row in others])
            table = self.transform(Analysis([analysis.pairs[row] for row in own], analysis.parser))
            tables.append(table.set_axis(own))
        self._fit(training)
        return pd.concat(tables).sort_index()

    def transform(self, analysis: Analysis) -> pd.DataFrame:
        rows: dict[Codes, list[int]] = {}
        for row, pair in enumerate(analysis.pairs):
            rows.setdefault(_codes(pair), []).append(row)
        if unknown := rows.keys() - self.machines_.keys():
            raise DataError(
                f"This model knows {', '.join(map('-'.join, self.machines_))}, and a pair is in "
                f"{'-'.join(min(unknown))}. Use a model trained on those languages."
            )
        chunks = [
            (codes, members[start : start + CHUNK])
            for codes, members in rows.items()
            for start in range(0, len(members), CHUNK)
        ]
        tables = []
        for codes, members in track(chunks, "RTM features"):
            texts = [
                analysis.texts[row][:: 1 if analysis.pairs[row].languages[0] == codes[0] else -1]
                for row in members
            ]
            batch = mtpps.SentencePairs(self.machines_[codes], *zip(*texts, strict=True))
            # The order of a sum depends on the batch. Rounding hides that from a tree's splits.
            tables.append(pd.DataFrame(batch.features(self.groups), index=members).round(9))
        return pd.concat(tables).sort_index().astype(np.float64)

    def notes(self) -> list[str]:
        note = "These results are transductive: selection saw the unlabelled test text."
        return [note] if self.transductive else []

    def fit_inputs(self, training: Training) -> Any:
        codes = _all_codes(training)
        files = [each for each in (self.corpus, self.model_corpus) if isinstance(each, dict)]
        languages = sorted(set(chain(*codes))) if self.corpus == "pools" else []
        return [
            codes,
            training.folds.tolist() if self.corpus == "training" else None,
            [pools.monolingual_identity(code) for code in languages],
            [pools.corpus_identity(paths.values()) for paths in files],
            [(pair.first, pair.second) for pair in training.held_out],
        ]

    def save(self, folder: Path) -> None:
        for number, machine in enumerate(self.machines_.values()):
            (folder / f"machine{number}").mkdir()
            machine.save(folder / f"machine{number}")

    def load(self, folder: Path) -> None:
        machines = [Machine.load(path) for path in sorted(folder.glob("machine*"))]
        self.machines_ = {tuple(side.code for side in each.sides): each for each in machines}

    def _fit(self, training: Training, pairs: Sequence[Pair] | None = None) -> None:
        all_codes = _all_codes(training)
        training = replace(
            training, data=replace(training.data, train=pairs or training.data.train)
        )
        try:
            self.machines_ = {codes: self._train(codes, training) for codes in all_codes}
        except ResourceUnavailableError as error:
            raise ResourceUnavailableError(
                f"{error} To do without the pools, set model.features.rtm.corpus=training."
            ) from error

    def _train(self, codes: Codes, training: Training) -> Machine:
        seen = [*training.data.train, *(training.held_out if self.transductive else ())]
        tokens = {
            code: [tokenise(text, code, self.prefix) for text in _sentences(seen, code)]
            for code in codes
        }
        banned = training.held_out_sentences()

        def select(selector: Selector, corpus: Any, wanted: Codes) -> list[Line]:
            lines = _pool(corpus, wanted, training.data.train)
            allowed = (line for line in lines if banned.isdisjoint(map(sentence_key, line)))
            return selector.select(allowed, wanted, chain(*(tokens[code] for code in wanted)))

        decay = Decay(order=2) if self.selection == "fda" else None
        share = 1.0 if self.corpus == "training" else self.share
        selector = Selector(self.interpretants, share, decay, self.prefix, self.parts)
        interpretants = select(selector, self.corpus, codes)
        log.info("Selected %d interpretants for %s", len(interpretants), "-".join(codes))
        model_corpora = None
        if mtpps.NEEDS_LANGUAGE_MODEL.intersection(self.groups):
            selector = replace(
                selector, budget=self.model_sentences, decay=decay and Decay(order=1)
            )
            corpus = self.model_corpus or self.corpus
            model_corpora = [
                [text for (text,) in select(selector, corpus, (code,))] for code in codes
            ]
        translate = len(codes) > 1 or bool(mtpps.NEEDS_TRANSLATION.intersection(self.groups))
        return Machine.train(codes, interpretants, model_corpora, translate, self.prefix)


def _codes(pair: Pair) -> Codes:
    """English is the target: translating into it loses less than translating out of it."""
    return tuple(sorted(set(pair.languages), key=lambda code: (code == "en", code)))


def _all_codes(training: Training) -> list[Codes]:
    data = training.data
    return sorted({_codes(pair) for pair in chain(data.train, data.val, data.test)})


def _sentences(pairs: Iterable[Pair], code: str) -> list[str]:
    sides = (zip((pair.first, pair.second), pair.languages, strict=True) for pair in pairs)
    return list(dict.fromkeys(text for text, language in chain(*sides) if language == code))


def _pool(corpus: str | dict[str, str], codes: Codes, train: Sequence[Pair]) -> Iterator[Line]:
    name = "-".join(codes)
    if isinstance(corpus, dict):
        if missing := [code for code in codes if code not in corpus]:
            raise ConfigError(f"RTM's corpus has no file for {missing[0]!r}. Add one for it.")
        if len(codes) == 1:
            return zip(pools.read_corpus(corpus[codes[0]]), strict=True)
        return pools.read_parallel(*(corpus[code] for code in codes))
    if len(codes) == 1:
        lines = _sentences(train, codes[0]) if corpus == "training" else pools.monolingual(codes[0])
        return zip(lines, strict=True)
    if corpus == "training" or codes[1] != "en":
        raise ConfigError(
            f"RTM needs a parallel corpus for {name}. Name its two files, as in "
            f"+model.features.rtm.corpus={{{codes[0]}:FILE,{codes[1]}:FILE}}."
        )
    return ((other, english) for english, other in pools.parallel(codes[0]))
