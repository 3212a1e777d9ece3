"""Saving and loading a Scorer."""

import json
import logging
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from treesim.data.languages import checked_languages
from treesim.data.pairs import Scale
from treesim.errors import ModelError
from treesim.features.family import Family, build_family, describe_family, use_device
from treesim.learners.calibration import Calibration
from treesim.learners.learner import Learner, build_learner, describe_learner
from treesim.resources import model_folder
from treesim.runtime.atomic import atomic_folder
from treesim.scorer.scorer import Scorer

log = logging.getLogger(__name__)

LIBRARIES = ("treesim", "torch", "spacy", "numpy", "scikit-learn", "transformers")


def check_replaceable(folder: Path) -> None:
    """Saving replaces the whole folder, so it must hold nothing but an earlier model."""
    if folder.is_file():
        raise ModelError(f"{folder} holds something that is no model. Name a new folder.")
    try:
        index = json.loads((folder / model_folder.INDEX).read_text(encoding="utf-8"))
        own = {Path(name) for name in (model_folder.INDEX, *index["checksums"])}
    except (OSError, ValueError, KeyError, TypeError):
        own = set()
    for path in folder.rglob("*"):
        name = path.relative_to(folder)
        if not own or not (path.is_dir() or name in own or path.name == ".DS_Store"):
            raise ModelError(
                f"{folder} holds something that is no model ({name}). Name a new folder."
            )


def save_scorer(scorer: Scorer, folder: Path) -> None:
    check_replaceable(folder)
    with atomic_folder(folder) as draft:
        for name, family in scorer.families.items():
            _save_part(family, draft / "features" / name)
        _save_part(scorer.learner, draft / "learner")
        model_folder.write_pair_hashes(draft, scorer.training_hashes)
        index = {
            "name": scorer.name,
            "scale": asdict(scorer.scale),
            "languages": scorer.languages,
            "libraries": {library: version(library) for library in LIBRARIES},
            "features": {name: describe_family(each) for name, each in scorer.families.items()},
            "resources": {name: each.resources() for name, each in scorer.families.items()},
            "columns": scorer.columns,
            "learner": describe_learner(scorer.learner),
            "calibration": asdict(scorer.calibration),
            "calibrated": scorer.calibrated,
            "cutoff": scorer.cutoff,
        }
        model_folder.write_index(draft, index)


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


def _save_part(part: Family | Learner, folder: Path) -> None:
    folder.mkdir(parents=True)
    part.save(folder)
