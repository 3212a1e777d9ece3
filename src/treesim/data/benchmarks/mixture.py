"""Training pairs from several sources, each with its own kind of label and its own weight."""

import logging
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from pydantic import PositiveFloat, PositiveInt

from treesim.data.benchmarks import answers, judged, paraphrases, rewordings, translations
from treesim.data.benchmarks.jobs import JOBS
from treesim.data.files import load_files
from treesim.data.overlap import remove_overlap
from treesim.data.pairs import STS_SCALE, Dataset, Labels, Pair, Scale, Source, gold_scores
from treesim.errors import ConfigError, DataError
from treesim.runtime.components import validate

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Corpus:
    read: Callable[[], list[Pair]]
    labels: Labels
    job: str = ""  # a fold holds out a job's sources together, or else each of the pairs' domains


CORPORA = {
    "scientsbank": Corpus(partial(answers.scientsbank_pairs, "train"), "yes_no", "students"),
    "saf": Corpus(answers.saf_pairs, "graded", "students"),
    "triviaqa": Corpus(partial(answers.triviaqa_pairs, "train"), "yes_no", "LLM answers"),
    "paws": Corpus(partial(paraphrases.paws_pairs, "train"), "yes_no", "reordering"),
    "quora": Corpus(partial(paraphrases.quora_pairs, "train"), "yes_no", "questions"),
    "banking77": Corpus(paraphrases.banking_pairs, "yes_no", "questions"),
    "clinc150": Corpus(paraphrases.clinc_pairs, "yes_no", "questions"),
    "post_edits": Corpus(translations.post_edit_pairs, "graded", "translations"),
    "mlqe": Corpus(partial(translations.mlqe_pairs, "train"), "graded", "translations"),
    **{it: Corpus(partial(rewordings.written_pairs, it), "similarity") for it in rewordings.FILES},
    "short_rewordings": Corpus(partial(rewordings.written_pairs, "short_rewordings"), "similarity"),
    "judged": Corpus(judged.judged_pairs, "similarity"),
    "restatements": Corpus(rewordings.restatement_pairs, "yes_no", "entailment"),
}


@dataclass(frozen=True)
class SourceSettings:
    """docs/training/data.md describes each field."""

    weight: PositiveFloat = 1.0
    pairs: PositiveInt | None = None
    # For a file of the user's.
    file: str | None = None
    labels: Labels | None = None
    low: float = 0
    high: float = 5
    columns: tuple[str | int, ...] | None = None


def mixed(
    base: Dataset,
    sources: Mapping[str, Any] | None = None,
    leave_out: Sequence[str] = (),
    pairs_per_domain: int | None = None,
) -> Dataset:
    """`base` with more training pairs, and without the domains in `leave_out`."""
    train = _from_domains(base, leave_out, pairs_per_domain)
    kinds, removed = dict(base.sources), base.overlap_removed
    named = _checked(sources or {}, {pair.subset for pair in (*base.train, *base.val, *base.test)})
    held_out = [*base.val, *base.test]
    if named.keys() & CORPORA:
        held_out += [pair for job in JOBS.values() for pair in job.test()]
    for name, settings in named.items():
        pairs, labels = _read(name, settings, base.scale)
        # An earlier source keeps a pair that both have, so that it lies in one fold.
        kept = remove_overlap(allowed := remove_overlap(pairs, held_out), train)
        removed += len(pairs) - len(allowed)
        train += (kept := first_of(kept, settings.pairs, labels))
        kinds[name] = Source(labels, settings.weight)
        log.info("Source %s: %d of its %d pairs", name, len(kept), len(pairs))
    return replace(base, train=train, sources=kinds, overlap_removed=removed)


def _checked(sources: object, taken: set[str]) -> dict[str, SourceSettings]:
    if not isinstance(sources, Mapping) or not all(
        isinstance(each, Mapping | None) for each in sources.values()
    ):
        raise ConfigError(
            "Give each source in data.sources its settings, as in +data.sources.paws.weight=0.5. "
            "Use null to leave one out."
        )
    if clashing := sources.keys() & taken:
        raise ConfigError(
            f"The data has a subset named {min(clashing)} already. Rename the source."
        )
    return {
        name: validate(f"source {name}", SourceSettings, each)
        for name, each in sources.items()
        if each is not None
    }


def _from_domains(base: Dataset, leave_out: Sequence[str], most: int | None) -> list[Pair]:
    if most is not None and (type(most) is not int or most < 1):
        raise ConfigError("Set data.pairs_per_domain to a whole number, 1 or more, or to null.")
    if isinstance(leave_out, str):
        raise ConfigError(f"data.leave_out is a list of domains. Write [{leave_out}].")
    by_domain: dict[str, list[Pair]] = {}
    for pair in base.train:
        by_domain.setdefault(pair.domain, []).append(pair)
    if unknown := [name for name in leave_out if name not in by_domain]:
        raise ConfigError(
            f"data.leave_out names {unknown[0]!r}, which is not a domain of {base.name}. Choose "
            f"from {', '.join(filter(None, by_domain))}."
        )
    if not leave_out and most is None:
        return list(base.train)
    kept = (pairs for name, pairs in by_domain.items() if name not in leave_out)
    return [pair for pairs in kept for pair in first_of(pairs, most)]


def _read(name: str, settings: SourceSettings, scale: Scale) -> tuple[list[Pair], Labels]:
    if settings.file is None:
        if name not in CORPORA:
            raise ConfigError(
                f"There is no source {name!r}. Choose from {', '.join(CORPORA)}, or give it a file."
            )
        if replace(settings, weight=1.0, pairs=None) != SourceSettings():
            raise ConfigError(f"The source {name} has no file, so set only its weight and pairs.")
        corpus = CORPORA[name]
        pairs, labels, job, own = corpus.read(), corpus.labels, corpus.job, STS_SCALE
    else:
        labels, job = settings.labels or "similarity", name
        own = Scale(0, 1) if labels == "yes_no" else Scale(settings.low, settings.high)
        columns = settings.columns and list(map(str, settings.columns))
        pairs = list(
            load_files(settings.file, None, None, own.low, own.high, columns or None).train
        )
        if labels == "yes_no" and {pair.gold for pair in pairs} != {0, 1}:
            raise DataError(
                f"The labels of {settings.file} are yes_no, so they must be 1 for yes and 0 for "
                "no, with some of each. For other marks, set labels to graded."
            )
    gold = scale.convert(gold_scores(pairs), own).tolist()
    return [
        replace(pair, gold=label, subset=name, domain=job or pair.domain)
        for pair, label in zip(pairs, gold, strict=True)
    ], labels


def first_of(pairs: list[Pair], count: int | None, labels: Labels = "similarity") -> list[Pair]:
    """A fixed sample, half of it yes. A smaller one is part of a larger, so caches serve both."""
    if count is None:
        return pairs
    shuffled = random.Random(0).sample(pairs, len(pairs))
    if labels != "yes_no":
        return shuffled[:count]
    verdicts = sorted(set(gold_scores(pairs)))
    groups = ([pair for pair in shuffled if pair.gold == verdict] for verdict in verdicts)
    return [pair for group in groups for pair in group[: -(-count // 2)]]
