"""Loading spaCy's pipeline quickly, and making it run quickly."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from treesim.errors import ResourceError
from treesim.imports import without
from treesim.text.vectors import read_vector_table

if TYPE_CHECKING:
    from spacy.language import Language


@cache
def load_pipeline(folder: Path, entities: bool) -> "Language":
    with without("torch"):
        import spacy
        from thinc.api import NumpyOps

    # The list of all strings serves only to look words up by hash, which nothing here does.
    unused = ["senter", "strings", "vectors", *([] if entities else ["ner"])]
    try:
        pipeline = spacy.load(folder, exclude=unused)
    except (OSError, ValueError) as error:
        raise ResourceError(
            f"The spaCy pipeline in {folder} does not load ({error}). Delete or reinstall it."
        ) from error
    # Mapped from disk and shared with the features, in place of 400 MB read into memory.
    vectors: Any = pipeline.vocab.vectors
    vectors.data, vectors.key2row = read_vector_table(folder / "vocab")
    # NumPy's matrix products are twice as quick as those of the library that spaCy bundles.
    operations = NumpyOps(use_blis=False)
    for _, component in pipeline.pipeline:
        if model := getattr(component, "model", None):
            for layer in model.walk():
                layer.ops = operations
    # The lemmatiser looks each word up in these lists, from end to end.
    known_lemmas = pipeline.get_pipe("lemmatizer").lookups.get_table("lemma_index")  # type: ignore[attr-defined]
    for word_class, lemmas in list(known_lemmas.items()):
        known_lemmas[word_class] = frozenset(lemmas)
    return pipeline
