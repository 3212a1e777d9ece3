"""Sentence similarity on the human scale.

Each function imports its work when it is called, so that `import treesim` stays quick.
"""

from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from treesim.errors import TreesimError
from treesim.runtime.missing import explain_missing_packages

if TYPE_CHECKING:
    from treesim.checking.checker import Checker
    from treesim.checking.verdict import Verdict
    from treesim.features.analysis import Analysis
    from treesim.features.family import Family, Findings, Training
    from treesim.learners.learner import Examples, Learner
    from treesim.reports.compare.comparison import Comparison
    from treesim.resources.own_pipelines import Trees
    from treesim.scoring.scorer import Scorer
    from treesim.tasks.fit.pairs import Adaptation
    from treesim.tasks.search.dedupe import Group
    from treesim.tasks.search.index.index import Index
    from treesim.tasks.search.rank import Match
    from treesim.training.network.module import SimilarityModule
    from treesim.treelstm.cell import ChildSumCell
    from treesim.treelstm.heads import DistanceAngleHead, SumDistanceHead
    from treesim.treelstm.loss import DivergenceLoss
    from treesim.treelstm.recursion import TreeLSTM

    Model = str | Path | Scorer | Checker

__all__ = [
    "Analysis",
    "ChildSumCell",
    "DistanceAngleHead",
    "DivergenceLoss",
    "Examples",
    "Family",
    "Findings",
    "Index",
    "Learner",
    "SimilarityModule",
    "SumDistanceHead",
    "Training",
    "TreeLSTM",
    "TreesimError",
    "align",
    "check",
    "compare",
    "dedupe",
    "fit",
    "load",
    "rank",
    "report",
    "score_file",
    "tokenise",
]

explain_missing_packages()

_CLASSES = {
    "Analysis": "features.analysis",
    "ChildSumCell": "treelstm.cell",
    "DistanceAngleHead": "treelstm.heads",
    "DivergenceLoss": "treelstm.loss",
    "Examples": "learners.learner",
    "Family": "features.family",
    "Findings": "features.family",
    "Index": "tasks.search.index.index",
    "Learner": "learners.learner",
    "SimilarityModule": "training.network.module",
    "SumDistanceHead": "treelstm.heads",
    "Training": "features.family",
    "TreeLSTM": "treelstm.recursion",
}


def __getattr__(name: str) -> type:
    if name not in _CLASSES:
        raise AttributeError(f"module 'treesim' has no attribute {name!r}")
    return getattr(import_module(f"treesim.{_CLASSES[name]}"), name)


def load(
    model: str | Path = "best",
    *,
    device: str = "cpu",
    trust_code: bool = False,
    trees: "Trees" = None,
) -> Any:
    """Open a shipped model (`best`, `fast` or `multilingual`), or the folder of a trained one.

    Its transformers run on `device`, such as "cuda". A model that names classes from outside
    treesim runs their code, and so loads only with `trust_code=True`. One that learned from
    CoNLL-U trees needs `trees`, the file or files that hold those of the texts to score.
    """
    from treesim.tasks.models import load

    return load(model, device, trust_code, trees)


def compare(
    first: str, second: str, *, model: "Model" = "best", languages: Sequence[str] | None = None
) -> "Comparison":
    """The score of two texts with its meaning and reasons, ready for JSON or HTML."""
    from treesim.reports.compare.comparison import compare

    return compare(first, second, _scorer(model), languages)


def check(
    answers: Iterable[str],
    references: Iterable[str | Sequence[str]],
    *,
    questions: Iterable[str | None] | None = None,
    model: "Model" = "best",
) -> "list[Verdict]":
    """For each answer, whether it states what its reference states, or one of a list of them.

    `model` is `best`, `fast`, or a checker: its folder, or what `load` gives for it.
    """
    from treesim.checking.inputs import as_cases
    from treesim.tasks.models import load_checker

    cases = as_cases(answers, references, questions)
    return load_checker(model).verdicts(cases)


def score_file(
    source: str | Path | tuple[str | Path, str | Path],
    output: str | Path | None = None,
    *,
    model: "Model" = "best",
    columns: Sequence[str] | None = None,
    interval: bool = False,
    reasons: bool = False,
    coverage: bool = False,
    languages: Sequence[str] | None = None,
    sheet: str | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    header_row: int | None = None,
    raw_cells: bool = False,
    overwrite: bool = False,
) -> None:
    """Write a table, or two line-aligned files, to `output` with the column `similarity` added.

    `columns` names a text and one or more references. Without `output`, the table is printed.
    """
    from treesim.tables.table import Reading
    from treesim.tasks.destination import Destination
    from treesim.tasks.score.cells import Extras
    from treesim.tasks.score.file import score_file

    score_file(
        source,
        Reading(sheet, delimiter, encoding, header_row),
        columns,
        lambda: _scorer(model),
        Extras(interval, reasons, coverage, languages),
        Destination.named(output, overwrite, raw_cells),
    )


def rank(
    queries: Iterable[str],
    collection: Iterable[str],
    *,
    model: "Model" = "best",
    top: int | None = 5,
    floor: float | None = None,
    candidates: int | None = None,
    whole_text: bool = False,
) -> "list[list[Match]]":
    """For each query, its `top` matches that score at least `floor`, the best first.

    `top=None` gives all of those. The model scores only the `candidates` closest in meaning or
    spelling: by default 20 or twice `top`, and more while the last of them still score well.
    Greetings, signatures, notices and quoted replies count only with `whole_text`.
    """
    from treesim.tasks.search.rank import Ranking

    ranking = Ranking(top, floor, candidates, whole=whole_text)
    return ranking.run(queries, collection, _scorer(model))


def dedupe(
    texts: Iterable[str],
    *,
    model: "Model" = "best",
    threshold: float | None = None,
    candidates: int | None = None,
    whole_text: bool = False,
) -> "list[Group]":
    """Put each text that is not empty in one group, with those that say the same.

    A text joins the earlier representative that it scores highest with, from `threshold` on:
    by default 4 of 5, or the cut-off that `fit` chose. It is scored with the closest of them
    first, until one matches or it has tried `candidates`, 20 by default. `whole_text` is as in
    `rank`.
    """
    from treesim.tasks.search.dedupe import Grouping

    return Grouping(threshold, candidates, whole_text).run(texts, _scorer(model))


def fit(
    pairs: Iterable[Sequence[str]],
    labels: Iterable[float | bool | str],
    *,
    model: "Model" = "best",
    scale: tuple[float, float] | None = None,
    positive_from: float | None = None,
) -> "Adaptation":
    """Adapt a model to labelled pairs, on any scale or yes/no, and cross-validate the gain."""
    from treesim.tasks.fit.pairs import fit

    return fit(pairs, labels, _scorer(model), scale=scale, positive_from=positive_from)


def report(
    folder: str | Path, *, baseline: str | None = None, by: str | Sequence[str] | None = None
) -> list[dict[str, Any]]:
    """Rank and compare the runs in `folder`, write `folder/report`, and return its CSV's rows.

    `by` names columns of the test file by which to break down the errors.
    """
    from treesim.reports.leaderboard.report import report_on, save_report
    from treesim.reports.leaderboard.tables import records

    columns = [by] if isinstance(by, str) else by or ()
    save_report(built := report_on(Path(folder).expanduser(), baseline, columns))
    return records(built)


def align(
    first: str | Sequence[str],
    second: str | Sequence[str],
    similarity: Literal["ppdb", "vectors"] | None = None,
) -> set[tuple[int, int]]:
    """Link the matching words of two English sentences, as 0-based pairs of token positions.

    A list of tokens stays as given. A string's tokens are those of `tokenise`. By default PPDB
    judges which words are alike; if it is unavailable, word vectors do, with a warning. A
    `similarity` that is asked for by name is never replaced.
    """
    from treesim.alignment.texts import align_texts

    return align_texts(first, second, similarity)[0].links


def tokenise(text: str) -> list[str]:
    """The tokens that `align` numbers when it is given this string."""
    from treesim.alignment import texts

    return texts.tokenise(text)


def _scorer(model: "Model") -> "Scorer":
    from treesim.tasks.models import load_scorer

    return load_scorer(model)
