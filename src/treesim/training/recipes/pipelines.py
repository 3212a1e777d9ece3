"""A recipe's pipeline, and what a recipe may do with one that is not the English parser."""

import logging
from collections.abc import Mapping
from typing import Any

from treesim.data.pairs import Dataset
from treesim.errors import ConfigError
from treesim.features.analysis import Analysis, check_languages
from treesim.features.family import Family, build_family, describe_family, pipeline_of
from treesim.model.extraction import parser_for, uses_parser
from treesim.resources.own_pipelines import choose_pipeline
from treesim.resources.pipeline import ANY_LANGUAGE, OwnPipeline, Pipeline, vectors_source
from treesim.runtime.components import TARGET

log = logging.getLogger(__name__)


def pipeline_settings(model: Mapping[str, Any]) -> tuple[str | None, str | None]:
    for key in "pipeline", "vectors":
        if not isinstance(value := model.get(key), str | None):
            raise ConfigError(f"model.{key} cannot be {value!r}. Give one name or path.")
    return model.get("pipeline"), model.get("vectors")


def pipeline_for(model: Mapping[str, Any], data: Dataset | None) -> Pipeline:
    codes = {code for pair in data.pairs for code in pair.languages} if data else {"en"}
    language = codes.pop() if len(codes) == 1 else ANY_LANGUAGE
    return choose_pipeline(*pipeline_settings(model), data.trees if data else None, language)


def build_families(
    model: Mapping[str, Any], descriptions: Mapping[str, dict[str, Any]], pipeline: Pipeline
) -> dict[str, Family]:
    families = {name: build_family(each, pipeline) for name, each in descriptions.items()}
    if not isinstance(pipeline, OwnPipeline):
        return families
    _refuse_english_steps(model, pipeline)
    for name, family in families.items():
        if TARGET not in (settings := describe_family(family)):
            _refuse_english_resources(name, settings, pipeline)
            listed = settings.get("similarity") == "ppdb" and "ppdb" in family.resources()
            if listed and pipeline.language != "en":
                families[name] = build_family(settings | {"similarity": "vectors"}, pipeline)
    return families


def pipeline_notes(families: Mapping[str, Family]) -> list[str]:
    """What a reader of the results must be told."""
    if not isinstance(pipeline := pipeline_of(families), OwnPipeline):
        return []
    aligns = any(map(_aligns_by_vectors, families.values()))
    notes = {
        "The trees are those of data.trees.": pipeline.trees and uses_parser(families),
        "Word vectors stand in for PPDB, which is English.": aligns and pipeline.language != "en",
    }
    return [note for note, applies in notes.items() if applies]


def _aligns_by_vectors(family: Family) -> bool:
    """A Tree-LSTM has the aligner's settings even if it takes no links or marks."""
    is_idle = not getattr(getattr(family, "maker_", None), "aligns", True)
    return getattr(family, "similarity", None) == "vectors" and not is_idle


def check_pipeline(data: Dataset, families: Mapping[str, Family]) -> None:
    """A text without a tree should stop the run now, and not after training."""
    if not isinstance(pipeline := pipeline_of(families), OwnPipeline):
        return
    if uses_parser(families):
        check_languages(data.pairs, pipeline)
        pairs = data.pairs if pipeline.trees else data.pairs[:1]
        _ = Analysis(pairs, parser_for(families, cache=False)).sentences
    elif not any(TARGET in describe_family(each) for each in families.values()):
        log.warning("This recipe reads no trees or word vectors, so your own are not used.")


def _refuse_english_steps(model: Mapping[str, Any], pipeline: OwnPipeline) -> None:
    edits = (model.get("edits") or {}).get("count")
    if model.get("checker") and not pipeline.english_labels:
        raise ConfigError(
            "A checker's rules read the English parser's trees. Leave out model.pipeline and "
            "data.trees, or train a scorer."
        )
    if edits and not pipeline.english_labels:
        raise ConfigError("model.edits reads the English parser's trees. Set model.edits.count=0.")
    for key in filter(model.get, ("rewrite", "by_sentence")) if pipeline.trees else ():
        raise ConfigError(
            f"model.{key} makes texts for which data.trees has no trees. Set model.{key}=false."
        )


def _refuse_english_resources(name: str, settings: Mapping[str, Any], own: OwnPipeline) -> None:
    if settings.get("student") and isinstance(vectors_source(own), OwnPipeline):
        raise ConfigError(
            "A student reads the word vectors of the large or the small pipeline. Set "
            f"model.features.{name}.student=null."
        )
    pooled = settings.get("space") in ("count", "predict") and not settings["corpus"]
    if own.language != "en" and (pooled or settings.get("sentences")):
        remedy = "corpus=[FILE]" if pooled else "sentences=0"
        raise ConfigError(
            f"The family {name} would learn from English text, and these pairs are in "
            f"{own.language!r}. Set ++model.features.{name}.{remedy}."
        )
