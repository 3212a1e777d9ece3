"""The small pipeline beside the large one: python benchmarks/small_pipeline.py

The sentences are those of test sets, which the small parser never learned from.
"""

import numpy as np
from runs import print_table

import treesim
from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.data.benchmarks.jobs import JOBS
from treesim.data.pairs import gold_scores
from treesim.encoders.matching import unit
from treesim.metrics.summary import summarise
from treesim.text.parsing.parser import Parser
from treesim.text.parsing.sentence import Sentence
from treesim.text.vectors.lookup import pipeline_vectors


def agreement(small: list[Sentence], large: list[Sentence]) -> list[float]:
    """The share of sentences with the same tokens, and in those, of tokens that agree."""
    alike = [(a, b) for a, b in zip(small, large, strict=True) if lower(a.words) == lower(b.words)]
    tags, heads, labels, lemmas = (
        np.concatenate([np.array(lower(getattr(a, it))) == lower(getattr(b, it)) for a, b in alike])
        for it in ("tags", "heads", "relations", "lemmas")
    )
    return [len(alike) / len(small), *map(np.mean, (tags, lemmas, heads, heads & labels))]


def lower(values: tuple) -> list[str]:
    return [str(each).lower() for each in values]


def vector_figures(words: list[str]) -> list[float]:
    small, large = pipeline_vectors("small"), pipeline_vectors("large")
    words = [word for word in words if large.find(word) is not None]
    kept = np.array([small.row(word) is not None for word in words])
    cosines = (unit(small.embed(words)) * unit(large.embed(words))).sum(axis=1)
    return [kept.mean(), cosines[kept].mean(), cosines[~kept].mean()]


def main() -> None:
    data, rows = load_benchmark("sts2016"), []
    sources = {"STS 2016": data.test, "Quora's questions": JOBS["quora"].test()[:1000]}
    for name, pairs in sources.items():
        texts = sorted({text for pair in pairs for text in (pair.first, pair.second)})
        large = Parser().parse(texts)
        for case, typed in ("", texts), (", in lower case", [text.lower() for text in texts]):
            rows.append([name + case, *agreement(Parser(pipeline="small").parse(typed), large)])
    headings = ["Sentences", "Same tokens", "Tags", "Lemmas", "Heads", "Heads and labels"]
    print_table("Agreement with the large parser on the text as written", headings, rows)

    pairs = [(pair.first, pair.second) for pair in data.test]
    sentences = Parser(pipeline="small").parse([text for pair in pairs for text in pair])
    figures = vector_figures([word.lower() for each in sentences for word in each.words])
    print_table("Vectors, on STS 2016", ["Tokens kept", "Their cosine", "The others'"], [figures])

    rows = []
    for pipeline in "small", "large":
        scorer = treesim.load("fast")
        for family in scorer.model.families.values():
            family.model_pipeline = pipeline
        subsets = [pair.subset for pair in data.test]
        found = summarise(scorer.score(pairs), gold_scores(data.test), subsets, data.aggregation)
        rows.append([pipeline, found["pearson"]])
    print_table("`fast` on STS 2016", ["Pipeline", "Pearson"], rows)


if __name__ == "__main__":
    main()
