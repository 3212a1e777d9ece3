"""Put a run's model into the package: python scripts/ship_model.py RUN_FOLDER NAME VERSION"""

import sys

import numpy as np

import treesim
from treesim.checking.checker import Checker
from treesim.data.benchmarks.checking import load_answers
from treesim.data.overlap import pair_hashes
from treesim.features.examiner import Examiner
from treesim.features.treelstm import TreeLSTMScore
from treesim.resources.model_folder import find_model


def main(run: str, name: str, version: str) -> None:
    loaded = treesim.load(run)
    loaded.model.version = version
    if isinstance(loaded, Checker) and loaded.points_name:
        loaded.points_name = name.replace("checker", "points")
    for family in loaded.model.families.values():
        if isinstance(family, TreeLSTMScore):
            # In place of folders that no user has.
            family.checkpoint, family.student = (
                it and name for it in (family.checkpoint, family.student)
            )
            family.seen_ = family.seen_[:0]  # the model has them too
        if isinstance(family, Examiner):
            family.adapter = family.adapter and name
            if family.adapter and not family.points:  # so that `fit` warns of these answers too
                tuned_on = pair_hashes(load_answers(part="tuning").train)
                loaded.model.training_hashes = np.union1d(loaded.model.training_hashes, tuned_on)
    loaded.save(find_model(name))


if __name__ == "__main__":
    main(*sys.argv[1:])
