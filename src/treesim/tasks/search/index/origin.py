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


def probe(collection: Collection) -> np.ndarray:
    return collection.encode([_PROBE])[0]


def agree(then: np.ndarray, now: np.ndarray) -> bool:
    return then.shape == now.shape and bool(then.astype(float) @ now >= _LEAST_COSINE)


def describe(collection: Collection, source: str | None) -> dict[str, Any]:
    scorer, vector = collection.scorer, " ".join(f"{it:.4g}" for it in probe(collection).tolist())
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
    holds = agree(np.array(built["probe"].split(), float), probe(collection))
    title = built["name"] + (f", version {built['version']}" if built["version"] else "")
    said = f"The index {folder} was built with {title}, and this model is {scorer.model.title}."
    command = f"{rebuild_command(folder)} --model {shlex.quote(source) if source else 'MODEL'}"
    if not holds and _is_upgrade(built, collection):
        return False
    if not holds:
        raise ModelError(
            f"{said} Their vectors differ. Rebuild the index from the texts that it holds: "
            f"{command}"
        )
    is_own = source in SHIPPED and source == built["source"]
    if not is_own and (built["name"], built["version"]) != (scorer.name, scorer.version):
        log.warning(
            "%s Their vectors agree, so the search works, with this model's scores. To make it "
            "the index's own, rebuild: %s",
            *(said, command),
        )
    return True


def _is_upgrade(built: Mapping[str, Any], collection: Collection) -> bool:
    """Whether both models have their vectors from one shipped model, in whatever version."""
    scorer = collection.scorer
    if collection.encoder is not scorer:  # it borrows them
        return built["name"] == scorer.name
    names = {name.removesuffix("-adapted") for name in (built["name"], scorer.name)}
    return bool(built["version"] and scorer.version) and len(names) == 1
