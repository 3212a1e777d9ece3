"""A model as a folder. Whoever holds the model adds its own settings to the folder's index."""

import logging
from dataclasses import asdict
from pathlib import Path
from typing import Any

from treesim.data.languages import checked_languages
from treesim.data.pairs import Scale
from treesim.errors import ModelError
from treesim.features.family import build_family, describe_family, use_device
from treesim.learners.calibration import Calibration
from treesim.learners.learner import build_learner, describe_learner
from treesim.model.model import Model
from treesim.model.probes import PROBES, check_probes, write_probes
from treesim.resources import model_folder
from treesim.resources.fingerprint import fingerprint
from treesim.resources.own_pipelines import Trees, describe_pipeline, restore_pipeline
from treesim.runtime.atomic import atomic_folder
from treesim.runtime.components import locate, targets
from treesim.runtime.versions import installed_versions

log = logging.getLogger(__name__)

# Whose versions a saved model records.
LIBRARIES = ("treesim", "torch", "spacy", "numpy", "scikit-learn", "transformers")


def describe_model(model: Model) -> dict[str, Any]:
    features = {name: describe_family(each) for name, each in model.families.items()}
    learner = describe_learner(model.learner)
    return {
        "name": model.name,
        "version": model.version,
        "scale": asdict(model.scale),
        "languages": model.languages,
        "libraries": installed_versions(LIBRARIES),
        "pipeline": describe_pipeline(model.pipeline),
        "features": features,
        "resources": {name: each.resources() for name, each in model.families.items()},
        "code": {name: fingerprint(locate(name)) for name in targets([features, learner])},
        "columns": model.columns,
        "learner": learner,
        "calibration": asdict(model.calibration),
    }


def save_model(model: Model, folder: str | Path, index: dict[str, Any]) -> None:
    model_folder.check_replaceable(folder := Path(folder).expanduser())
    with atomic_folder(folder) as draft:
        for name, family in model.families.items():
            (own := draft / "features" / name).mkdir(parents=True)
            family.save(own)
        (draft / "learner").mkdir()
        model.learner.save(draft / "learner")
        write_probes(draft, model.families.values(), model.learner, model.columns)
        model_folder.write_pair_hashes(draft, model.training_hashes)
        model_folder.write_index(draft, index)


def load_model(
    folder: Path, index: dict[str, Any], device: str, trust_code: bool, trees: Trees = None
) -> Model:
    _admit_outside_code(folder, index, trust_code)
    pipeline = restore_pipeline(index["pipeline"], trees, folder)
    families = {name: build_family(it, pipeline) for name, it in index["features"].items()}
    for name, family in families.items():
        family.load(folder / "features" / name)
        model_folder.check_resources(folder, index["resources"][name], family.resources())
    if not use_device(families.values(), device) and device != "cpu":
        log.warning("The model %s has no transformer, so it runs on the CPU.", index["name"])
    learner = build_learner(index["learner"])
    learner.load(folder / "learner")
    if PROBES in index["checksums"]:
        check_probes(folder, families.values(), learner)
    return Model(
        name=index["name"],
        scale=Scale(**index["scale"]),
        languages=checked_languages(index["languages"]),
        families=families,
        columns=index["columns"],
        learner=learner,
        calibration=Calibration(**index["calibration"]),
        training_hashes=model_folder.read_pair_hashes(folder),
        version=index["version"],
    )


def _admit_outside_code(folder: Path, index: dict[str, Any], trusted: bool) -> None:
    """Importing a class runs its module, so nothing is imported before the user agrees."""
    classes = targets([index["features"], index["learner"]])
    if classes and trusted is not True:
        raise ModelError(
            f"The model {folder} runs code from outside treesim: {', '.join(classes)}. If you "
            "trust that code, add --trust-code, or use treesim.load(folder, trust_code=True)."
        )
    for name in classes:
        if fingerprint(locate(name)) != index["code"].get(name):
            log.warning(
                "The code of %s has changed since %s was saved. If it now gives other values, "
                "train the model again.",
                *(name, folder),
            )
