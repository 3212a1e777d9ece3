"""A Tree-LSTM family's networks on disk."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file, save_file

from treesim.errors import ConfigError, ModelError
from treesim.features.network_inputs import InputMaker
from treesim.resources import model_folder
from treesim.resources.own_pipelines import as_settings, describe_pipeline
from treesim.resources.pipeline import Pipeline, pipeline_identity
from treesim.resources.stored import current_format, migrated
from treesim.treelstm.settings import Settings
from treesim.treelstm.trained import TrainedNetwork, with_current_names

STUDENT = "student.safetensors"


def save_networks(
    folder: Path, networks: Sequence[TrainedNetwork], maker: InputMaker, rest: dict[str, Any]
) -> None:
    for number, network in enumerate(networks):
        save_file(dict(network.weights), folder / f"network{number}.safetensors")
        if network.probe is not None:
            save_file(dict(network.probe), folder / f"probe{number}.safetensors")
    if maker.student:
        save_file(maker.student, folder / STUDENT)
    shapes = [[each.input_size, asdict(each.settings), each.low, each.high] for each in networks]
    aligner = [maker.similarity, maker.entities]
    contents = rest | {"format": current_format("networks"), "networks": shapes, "aligner": aligner}
    contents["transformers"] = {name: asdict(each) for name, each in maker.transformers.items()}
    (folder / "networks.json").write_text(json.dumps(contents, indent=2))


def load_networks(
    folder: Path, declared: Settings
) -> tuple[list[TrainedNetwork], InputMaker, dict[str, Any]]:
    """They may use only the classes that `declared` names, which the user has seen and trusts."""
    contents = migrated("networks", json.loads((folder / "networks.json").read_text()))
    networks = []
    for number, (size, stored, low, high) in enumerate(contents["networks"]):
        _check_classes(folder, settings := Settings(**stored), declared)
        weights = with_current_names(load_file(folder / f"network{number}.safetensors"))
        probe = _if_there(folder / f"probe{number}.safetensors")
        networks.append(TrainedNetwork(size, settings, low, high, weights, probe))
    similarity, entities = contents["aligner"]
    student = _if_there(folder / STUDENT)
    return networks, InputMaker(networks[0].settings, similarity, entities, student), contents


def _if_there(path: Path) -> dict[str, np.ndarray] | None:
    return load_file(path) if path.is_file() else None


def _check_classes(folder: Path, stored: Settings, declared: Settings) -> None:
    if stored.own_classes != declared.own_classes:
        key = f"+model.features.{folder.name}.network"
        named = " ".join(f"{key}.{role}._target_={it}" for role, it in stored.own_classes.items())
        remedy = f"If you trust their code, name just these: {named}" if named else "Name none."
        raise ModelError(
            f"The Tree-LSTM in {folder} was trained with other classes than its settings now name. "
            + remedy
        )


def find_networks(model: str, directed: bool = False) -> tuple[Path, str]:
    """A saved model's folder, and the name of its first Tree-LSTM family."""
    kind, recipe = ("directed", "fast_points") if directed else ("treelstm", "treelstm")
    folder = model_folder.find_model(model)
    for name, entry in model_folder.read_index(folder)["features"].items():
        if entry.get("kind") == kind:
            return folder, name
    wanted = "directed Tree-LSTM" if directed else "Tree-LSTM"
    raise ModelError(f"{folder} holds no {wanted}. Name a run of model={recipe}.")


def require_same_pipeline(index: dict[str, Any], name: str, pipeline: Pipeline, model: str) -> None:
    """`index` is that of a saved model, whose family `name` is to be used with `pipeline`."""
    own, learned = index["pipeline"], index["resources"][name]["parser"]
    if own != describe_pipeline(pipeline) and learned != pipeline_identity(pipeline):
        raise ConfigError(
            f"The Tree-LSTM of {model} learned with the pipeline {learned}. Set "
            f"{as_settings(own)}, or train a network here in place of the checkpoint."
        )


def student_of(model: str) -> dict[str, np.ndarray]:
    """The weights of a saved model's student, which its Tree-LSTM may hold."""
    folder = model_folder.find_model(model)
    for name in model_folder.read_index(folder)["features"]:
        if (path := folder / "features" / name / STUDENT).is_file():
            return load_file(path)
    raise ModelError(f"{folder} holds no student vectors. Set student=fast.")
