"""Loading spaCy's pipeline quickly, and making it run quickly."""

import gc
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from treesim.errors import ResourceError
from treesim.resources.pipeline import OwnPipeline, pipeline_identity
from treesim.runtime.imports import without
from treesim.text.parsing.token_rules import TokenRules
from treesim.text.vectors.lookup import read_vector_table

if TYPE_CHECKING:
    from spacy.language import Language

# spaCy keeps every word that it has met. Past this many, the pipeline is loaded afresh.
MAX_WORDS = 100_000


@cache
def load_pipeline(folder: Path, entities: bool) -> "Language":
    with without("torch"):
        import spacy

    # The list of all strings serves only to look words up by hash, which nothing here does.
    unused = ["senter", "strings", "vectors", *([] if entities else ["ner"])]
    try:
        pipeline = spacy.load(folder, exclude=unused)
    except (OSError, ValueError) as error:
        raise ResourceError(
            f"The spaCy pipeline in {folder} does not load ({error}). Delete or reinstall it."
        ) from error
    needed = ["parser", "lemmatizer", *(["ner"] if entities else [])]
    if lacking := [name for name in needed if name not in pipeline.pipe_names]:
        raise ResourceError(
            f"The spaCy pipeline in {folder} has no {lacking[0]}. Use the pipeline en_core_web_lg."
        )
    # Mapped from disk and shared with the features, in place of 400 MB read into memory.
    vectors: Any = pipeline.vocab.vectors
    vectors.data, vectors.key2row = read_vector_table(folder / "vocab", pipeline_identity())
    _multiply_with_numpy(pipeline)
    if "attribute_ruler" in pipeline.pipe_names:
        ruler: Any = pipeline.get_pipe("attribute_ruler")
        labels = pipeline.pipe_labels
        ruler.matcher = TokenRules(
            ruler, {"TAG": labels.get("tagger", []), "DEP": labels["parser"]}
        )
    # A rule lemmatiser looks each word up in these lists, from end to end.
    lookups = getattr(pipeline.get_pipe("lemmatizer"), "lookups", None)
    known_lemmas = lookups.get_table("lemma_index", {}) if lookups else {}
    for word_class, lemmas in list(known_lemmas.items()):
        known_lemmas[word_class] = frozenset(lemmas)
    return pipeline


@cache
def load_own_pipeline(own: OwnPipeline, entities: bool) -> "Language":
    """As spaCy loads it, since the short cuts above hold only for components that we know."""
    import spacy

    unused = [] if entities else ["ner"]
    try:
        if own.name.isidentifier():  # importing it registers any components that it brings
            pipeline = spacy.util.load_model_from_package(own.name, exclude=unused)
        else:
            pipeline = spacy.load(Path(own.folder), exclude=unused)
    except (OSError, ValueError, ImportError) as error:
        raise ResourceError(
            f"The spaCy pipeline {own.name} does not load ({str(error).strip()}). Install what it "
            "needs, or reinstall it."
        ) from error
    if not any("token.dep" in pipeline.get_pipe_meta(it).assigns for it in pipeline.pipe_names):
        raise ResourceError(
            f"The spaCy pipeline {own.name} has no parser. Name one that has, or give the trees "
            "with data.trees=FILE."
        )
    _multiply_with_numpy(pipeline)
    return pipeline


def _multiply_with_numpy(pipeline: "Language") -> None:
    """NumPy's matrix products are twice as quick as those of the library that spaCy bundles."""
    from thinc.api import Model, NumpyOps

    operations = NumpyOps(use_blis=False)
    for _, component in pipeline.pipeline:
        if isinstance(model := getattr(component, "model", None), Model):
            for layer in model.walk():
                layer.ops = operations


def renew_if_grown(load: Callable[[], "Language"]) -> None:
    """Have the pipeline loaded, with a small vocabulary.

    spaCy's memory zones would leave the lemmatiser's cache growing, and stop the tokeniser's.
    """
    if len(load().vocab) > MAX_WORDS:
        load_pipeline.cache_clear()
        load_own_pipeline.cache_clear()
        gc.collect()
        load()
