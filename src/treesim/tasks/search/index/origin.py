"""The model that built an index, and whether another gives the same vectors."""

import logging
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from treesim.errors import ModelError
from treesim.resources.model_folder import SHIPPED
from treesim.scoring.scorer import Scorer
from treesim.tasks.search.collection import Collection

log = logging.getLogger(__name__)

Model = str | Path | Scorer

_PROBE = "Two parcels reached the harbour office late on Friday, didn't they?"
# Other processors round differently.
_LEAST_COSINE = 0.998


def source_of(model: Model) -> str | None:
    """What loads this model again, if anything is known to."""
    if isinstance(model, Scorer):
        return model.name if model.version and model.name in SHIPPED else None
    return str(model if model in SHIPPED else Path(model).expanduser().resolve())


def describe(collection: Collection, source: str | None) -> dict[str, Any]:
    scorer, probe = collection.scorer, collection.encode([_PROBE])[0]
    vector = " ".join(f"{value:.4g}" for value in probe.tolist())
    return {"name": scorer.name, "version": scorer.version, "source": source, "probe": vector}


def own_model(folder: Path, built: Mapping[str, Any]) -> str:
    source = built["source"]
    if source in SHIPPED or (source and Path(source).is_dir()):
        return source
    gone = f", which is no longer at {source}" if source else ", and does not know its folder"
    raise ModelError(
        f"The index {folder} was built with the model {built['name']}{gone}. Name that model's "
        "folder with --model, or in Python with model=."
    )


def rebuild_command(folder: Path) -> str:
    place = shlex.quote(str(folder))
    return f"treesim index {place} -o {place}"


def vectors_hold(
    folder: Path, built: Mapping[str, Any], collection: Collection, source: str | None
) -> bool:
    """False if they are those of another version of a shipped model. Another model is refused."""
    scorer = collection.scorer
    then, now = np.array(built["probe"].split(), float), collection.encode([_PROBE])[0]
    title = built["name"] + (f", version {built['version']}" if built["version"] else "")
    said = f"The index {folder} was built with {title}, and this model is {scorer.model.title}."
    command = f"{rebuild_command(folder)} --model {shlex.quote(source) if source else 'MODEL'}"
    agree = then.shape == now.shape and bool(then @ now >= _LEAST_COSINE)
    if source in SHIPPED and source == built["source"]:  # an upgrade, which the user did not choose
        return agree
    if not agree:
        raise ModelError(
            f"{said} Their vectors differ. Rebuild the index from the texts that it holds: "
            f"{command}"
        )
    if (built["name"], built["version"]) != (scorer.name, scorer.version):
        log.warning(
            "%s Their vectors agree, so the search works, with this model's scores. To make it "
            "the index's own, rebuild: %s",
            *(said, command),
        )
    return True
