"""Put a run's model into the package: python scripts/ship_model.py RUN_FOLDER NAME VERSION"""

import sys

import treesim
from treesim.checking.checker import Checker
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
    loaded.save(find_model(name))


if __name__ == "__main__":
    main(*sys.argv[1:])
