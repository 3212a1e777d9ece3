"""One ordinary model for each track of a benchmark, side by side in one folder."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from treesim.checking.checker import Checker
from treesim.checking.inputs import Case
from treesim.data.pairs import Answer, Dataset, Pair
from treesim.data.predictions import without_intervals
from treesim.errors import ModelError
from treesim.resources import model_folder
from treesim.resources.own_pipelines import needs_trees
from treesim.runtime.atomic import atomic_folder
from treesim.tasks.models import Loaded, load

# The key of a model that serves every subset.
ALL = ""


def rows_of(track: str, pairs: Sequence[Pair]) -> np.ndarray:
    return np.flatnonzero([track in (ALL, pair.subset) for pair in pairs])


def narrow(data: Dataset, track: str) -> Dataset:
    train, val, test = (
        [pairs[row] for row in rows_of(track, pairs)] for pairs in (data.train, data.val, data.test)
    )
    return replace(data, train=train, val=val, test=test)


def estimate(scorers: Mapping[str, Loaded], pairs: Sequence[Pair]) -> np.ndarray:
    scores = np.empty((len(pairs), 3))
    for track, scorer in scorers.items():
        rows = rows_of(track, pairs)
        own = [pairs[row] for row in rows]
        if isinstance(scorer, Checker):
            cases = [Case(it.first, (it.second,), it.question) for it in map(Answer.of, own)]
            chances = [it.probability if it else 0.0 for it in scorer.judge.examine(cases)]
            scores[rows] = without_intervals(np.array(chances))
        else:
            scores[rows] = scorer.estimate(own)
    return scores


def count_seen(scorers: Mapping[str, Loaded], pairs: Sequence[Pair]) -> int:
    """How many pairs were in the training data of the model that scores them."""
    return sum(
        int(scorer.model.has_seen(pairs[row] for row in rows_of(track, pairs)).sum())
        for track, scorer in scorers.items()
    )


def save_models(scorers: Mapping[str, Loaded], folder: Path) -> None:
    with atomic_folder(folder) as draft:
        for track, scorer in scorers.items():
            scorer.save(draft / track)


def load_models(
    path: str | Path, data: Dataset, cache_parses: bool, trust_code: bool
) -> dict[str, Loaded]:
    """The model at `path`, or, if it holds one for each track, those that `data` needs."""
    folders = model_folder.find_tracks(path)
    needed = dict.fromkeys(pair.subset for pair in (*data.val, *data.test)) if folders else [ALL]
    if missing := [track for track in needed if folders and track not in folders]:
        raise ModelError(
            f"{path} has models for the tracks {', '.join(folders)}, and none for {missing[0]!r}. "
            f"Narrow data.tracks, or name one track's model, as in {next(iter(folders.values()))}."
        )
    scorers = {}
    for track in needed:
        index = model_folder.read_index(model_folder.find_model(own := folders.get(track, path)))
        trees = data.trees if needs_trees(index["pipeline"]) else None
        scorers[track] = load(own, trust_code=trust_code, trees=trees)
        scorers[track].model.cache_parses = cache_parses
    return scorers
