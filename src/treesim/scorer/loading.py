"""Opening a saved model."""

import logging
from pathlib import Path

from treesim.data.languages import checked_languages
from treesim.data.pairs import Scale
from treesim.features.family import build_family, use_device
from treesim.learners.calibration import Calibration
from treesim.learners.learner import build_learner
from treesim.resources import model_folder
from treesim.scorer.scorer import Scorer

log = logging.getLogger(__name__)


def load_scorer(path: str | Path, cache_parses: bool = False, device: str = "cpu") -> Scorer:
    folder = model_folder.find_model(path)
    index = model_folder.read_index(folder)
    families = {name: build_family(entry) for name, entry in index["features"].items()}
    for name, family in families.items():
        family.load(folder / "features" / name)
        model_folder.check_resources(folder, index["resources"][name], family.resources())
    if not use_device(families.values(), device) and device != "cpu":
        log.warning("The model %s has no transformer, so it runs on the CPU.", index["name"])
    learner = build_learner(index["learner"])
    learner.load(folder / "learner")
    return Scorer(
        name=index["name"],
        scale=Scale(**index["scale"]),
        languages=checked_languages(index["languages"]),
        families=families,
        columns=index["columns"],
        learner=learner,
        calibration=Calibration(**index["calibration"]),
        calibrated=index["calibrated"],
        training_hashes=model_folder.read_pair_hashes(folder),
        cache_parses=cache_parses,
        cutoff=index.get("cutoff"),
    )
