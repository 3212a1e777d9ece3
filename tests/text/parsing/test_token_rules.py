import spacy

from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.resources.pipeline import pipeline_folder
from treesim.text.parsing.spacy_pipeline import load_pipeline


def test_the_lookups_find_what_spacys_own_matcher_does():
    quick = load_pipeline(pipeline_folder(), False)
    plain = spacy.pipeline.AttributeRuler(quick.vocab).from_disk(
        pipeline_folder() / "attribute_ruler", exclude=["vocab"]
    )
    texts = [pair.first for pair in load_benchmark("sample").test]
    texts += [
        "Let's go, y'all! I ain't gonna do it.",
        "There's nothin' that he hasn't told me.",
        "Two  spaces,\nand a line.",
        "",
    ]
    for document in quick.pipe(texts):
        assert quick.get_pipe("attribute_ruler").match(document) == plain.match(document)
