"""From the user's names for a spaCy pipeline, word vectors and trees, to a pipeline and back."""

import importlib.util
import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from treesim.errors import ConfigError, DataError, ModelError, ResourceError
from treesim.resources.fingerprint import fingerprint, remembered_sha256
from treesim.resources.pipeline import NAME, RANDOM_VECTORS, OwnPipeline, Pipeline

# One CoNLL-U file, or several.
Trees = str | Path | Sequence[str | Path] | None

_BUILT_IN: dict[str, Pipeline] = {"large": "large", NAME: "large", "small": "small"}
# These describe a pipeline, and its distributions differ in them.
_PAPERWORK = re.compile(r"(^|/)(\.|__pycache__/)|^(README|LICENSE|accuracy\.json|meta\.json)")


def choose_pipeline(name: str | None, vectors: str | None, trees: Trees, language: str) -> Pipeline:
    """`language` is the texts'. It counts only where no pipeline gives trees or vectors."""
    built_in, files = _BUILT_IN.get(name or "large"), _tree_files(trees)
    if built_in and not (vectors or files):
        return built_in
    own = OwnPipeline(str(built_in)) if built_in else _spacy_pipeline(str(name))
    if files:
        own = replace(own, trees=files, english_labels=False, entities=False)
    if files and vectors:
        own = replace(own, name="", folder="", identity="")
        own = replace(own, language=language) if built_in else own
    if not vectors or vectors == RANDOM_VECTORS:
        return replace(own, vectors=vectors)
    if not (path := Path(vectors).expanduser().absolute()).is_file():
        raise ConfigError(
            f"There is no vector file {vectors}. Set model.vectors to a GloVe, fastText or "
            f"word2vec file, or to {RANDOM_VECTORS}."
        )
    return replace(own, vectors=str(path), vectors_sha256=remembered_sha256(path))


def describe_pipeline(pipeline: Pipeline) -> str | dict[str, Any]:
    """What a saved model records. It keeps no trees, only that it needs some."""
    if isinstance(pipeline, str):
        return pipeline
    return asdict(pipeline) | {"trees": pipeline.trees is not None}


def needs_trees(description: str | Mapping[str, Any]) -> bool:
    return not isinstance(description, str) and description["trees"]


def restore_pipeline(description: Any, trees: Trees, model: Path) -> Pipeline:
    if trees and not needs_trees(description):
        raise ModelError(
            f"The model {model} did not learn from CoNLL-U trees, so it cannot score with them. "
            "Leave them out, or train a model with data.trees."
        )
    if isinstance(description, str):
        return _BUILT_IN[description]
    files = _tree_files(trees) if description["trees"] else None
    saved = OwnPipeline(**description | {"trees": files})
    if not saved.folder:
        return saved
    others = []
    for name in filter(None, [saved.name, saved.package, os.environ.get("TREESIM_PIPELINE")]):
        if _folder_of(name):
            if (found := _spacy_pipeline(name)).identity == saved.identity:
                return replace(saved, name=found.name, folder=found.folder)
            others += [found.identity] * (name == saved.name)
    cause = f"is now {others[0]}" if others else "is not on this machine"
    raise ModelError(
        f"The model {model} was trained with the spaCy pipeline {saved.identity}, and "
        f"{saved.name} {cause}. Install or restore it, or set TREESIM_PIPELINE to a copy's folder."
    )


def as_settings(pipeline: str | Mapping[str, Any]) -> str:
    """The overrides that choose a pipeline, given its description."""
    if isinstance(pipeline, str):
        return f"++model.pipeline={pipeline}"
    given = {"model.pipeline": pipeline["name"], "model.vectors": pipeline["vectors"]}
    given["data.trees"] = "FILE" * pipeline["trees"]
    return " ".join(f"{key}={value}" for key, value in given.items() if value)


def _tree_files(trees: Trees) -> tuple[tuple[str, str], ...]:
    names = [trees] if isinstance(trees, str | Path) else trees or []
    files = []
    for name in names:
        if not (path := Path(name).expanduser().absolute()).is_file():
            cause = "is a folder" if path.is_dir() else "does not exist"
            raise DataError(f"{name} {cause}. Name a CoNLL-U file of trees.")
        files.append((str(path), remembered_sha256(path)))
    return tuple(files)


def _spacy_pipeline(name: str) -> OwnPipeline:
    if not (folder := _folder_of(name)):
        install = f"run `python -m spacy download {name}`, or " * name.isidentifier()
        raise ResourceError(
            f"{name} is neither an installed spaCy pipeline nor the folder of one. Correct "
            f"model.pipeline, or {install}name the folder that holds config.cfg."
        )
    try:
        meta = json.loads((folder / "meta.json").read_text(encoding="utf-8"))
        title = re.sub(r"[^\w.-]", "_", f"{meta['lang']}_{meta['name']}-{meta['version']}")
        # Every pipeline that a user trains is called pipeline-0.0.0, so its files name it.
        digest = fingerprint(dict(_checksums(folder)))
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ResourceError(
            f"The spaCy pipeline in {folder} is damaged ({error}). Delete or reinstall it."
        ) from error
    labels = {label for each in meta.get("labels", {}).values() for label in each}
    path = Path(name).expanduser()
    return OwnPipeline(
        name=str(path.absolute()) if folder.is_relative_to(path.absolute()) else name,
        folder=str(folder),
        identity=f"{title}-{digest[:12]}",
        language=meta["lang"],
        english_labels=meta["lang"] == "en" and {"pobj", "NNP"} <= labels,
        entities="ner" in meta.get("pipeline", ()),
    )


def _folder_of(name: str) -> Path | None:
    """The folder that holds config.cfg. A package keeps that one level down."""
    package = name.isidentifier() and importlib.util.find_spec(name)
    places = [Path(package.origin).parent] if package and package.origin else []
    for place in *places, Path(name).expanduser().absolute():
        if (place / "meta.json").is_file():
            for config in place / "config.cfg", *sorted(place.glob("*/config.cfg")):
                if config.is_file():
                    return config.parent
    return None


def _checksums(folder: Path) -> Iterator[tuple[str, str]]:
    for path in folder.rglob("*"):
        if path.is_file() and not _PAPERWORK.search(name := path.relative_to(folder).as_posix()):
            yield name, remembered_sha256(path)
