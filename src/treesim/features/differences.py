"""The named differences between two sentences, and the kinds of word that are left unaligned."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from treesim.alignment.aligner import Alignment
from treesim.alignment.similarity import Source
from treesim.differences.difference import CONFLICTS, Difference
from treesim.differences.finder import find_differences
from treesim.differences.reasons import Weigher, find_reasons
from treesim.differences.shades import find_shades
from treesim.differences.unparsed import find_unparsed
from treesim.encoders.matching import maxima, products, unit
from treesim.features.alignment import Aligning, shared_alignments
from treesim.features.analysis import Analysis
from treesim.features.family import Columns, Findings, by_column
from treesim.resources.pipeline import has_english_labels
from treesim.runtime.progress import track
from treesim.text.lexicons.words import is_content
from treesim.text.parsing.sentence import Sentence
from treesim.text.vectors.lookup import pipeline_ranks, pipeline_vectors
from treesim.text.vectors.table import WordVectors

_BY_RELATION = {"nsubj": "subjects", "nsubjpass": "subjects", "ROOT": "main_verbs"}
_BY_RELATION |= dict.fromkeys(("dobj", "attr", "dative", "obj", "iobj"), "objects")
_BY_TAG = {"NN": "nouns", "NNS": "nouns", "NNP": "names", "NNPS": "names", "CD": "numbers"}
_BY_TAG |= dict.fromkeys(("JJ", "JJR", "JJS", "RB", "RBR", "RBS"), "modifiers")
_BY_TAG |= dict.fromkeys(("VB", "VBD", "VBG", "VBN", "VBP", "VBZ"), "verbs")
_BY_TAG |= dict.fromkeys(("PRP", "PRP$"), "pronouns")
_CLASSES = tuple(dict.fromkeys([*_BY_RELATION.values(), *_BY_TAG.values()]))
_QUESTION_WORDS = {word: word for word in ("how", "why", "when", "where", "who", "what")}
_QUESTION_WORDS |= {"which": "what", "whom": "who"}
_MAX_COUNT = 3
_COLUMNS = (
    *CONFLICTS,
    "conflicts",
    *(f"{kind}_scaled" for kind in (*CONFLICTS, "conflicts")),
    *(
        f"{name}_{end}"
        for name in (*_CLASSES, "phrases", "spare_words", "spare_cosine", "coverage")
        for end in ("least", "most")
    ),
    "spare_cosine_best",
    "roots_linked",
    "question_mismatch",
)


@dataclass
class Differences(Aligning):
    def transform(self, analysis: Analysis) -> Columns:
        alignments = shared_alignments(analysis, self.similarity, self.entities)
        differences = shared_differences(analysis, self.similarity, self.entities)
        vectors = pipeline_vectors(analysis.parser.pipeline)
        rows = [_row(*each, vectors) for each in zip(alignments, differences, strict=True)]
        return by_column(rows, _COLUMNS)

    def explain(self, analysis: Analysis, findings: Sequence[Findings]) -> None:
        explain_differences(analysis, self.similarity, self.entities, findings)


def shared_differences(
    analysis: Analysis, similarity: Source, entities: bool
) -> list[list[Difference]]:
    """Each pair's differences, worked out once for features and explanations."""

    def compute() -> list[list[Difference]]:
        alignments = shared_alignments(analysis, similarity, entities)
        find = partial(find_differences, word_leftovers=False)
        if not has_english_labels(analysis.parser.pipeline):
            find = partial(find_unparsed, leftovers=True)
        return list(map(find, track(alignments, "Finding differences")))

    return analysis.shared(("differences", similarity, entities), compute)


def shared_shades(analysis: Analysis, similarity: Source, entities: bool) -> list[list[Difference]]:
    """They are kept apart from the other differences, which saved models count."""

    def compute() -> list[list[Difference]]:
        if not has_english_labels(analysis.parser.pipeline):
            return [[] for _ in analysis.pairs]
        options = analysis, similarity, entities
        return list(map(find_shades, shared_alignments(*options), shared_differences(*options)))

    return analysis.shared(("shades", similarity, entities), compute)


def explain_differences(
    analysis: Analysis, similarity: Source, entities: bool, findings: Sequence[Findings]
) -> None:
    """Give each pair its reasons, unless another family has."""
    options, pipeline = (analysis, similarity, entities), analysis.parser.pipeline
    weigher = Weigher(pipeline_vectors(pipeline), pipeline_ranks(pipeline))
    pairs = findings, shared_alignments(*options), shared_differences(*options)
    for found, alignment, differences, shades in zip(*pairs, shared_shades(*options), strict=True):
        if not found.compared:
            found.tokens = alignment.first.words, alignment.second.words
            found.links = found.links or alignment.links
            if has_english_labels(pipeline):  # else the scorer gives the reasons of any language
                found.compared = True
                found.differences += find_reasons(alignment, [*differences, *shades], weigher)


def _row(alignment: Alignment, differences: list[Difference], vectors: WordVectors) -> list[float]:
    sentences = alignment.first, alignment.second
    counts = Counter(difference.kind for difference in differences)
    content = [[is_content(lemma) for lemma in sentence.lemmas] for sentence in sentences]
    spare = (
        [t for it in differences if it.kind == "only_first" for t in it.first if content[0][t]],
        [t for it in differences if it.kind == "only_second" for t in it.second if content[1][t]],
    )
    sizes = [sum(flags) for flags in content]
    # A conflict matters most when everything else agrees.
    rest = 1 - sum(map(len, spare)) / (sum(sizes) or 1)
    conflicts = [min(counts[kind], _MAX_COUNT) for kind in CONFLICTS]
    conflicts.append(any(conflicts))
    cosines = _best_cosines(sentences, spare, vectors)
    sides = [
        [
            *_unaligned_shares(sentences[index], content[index], alignment.linked[index]),
            np.log1p(counts[kind]),
            np.log1p(len(spare[index])),
            sum(cosines[index]) / len(spare[index]) if spare[index] else 1.0,
            1 - (len(spare[index]) - sum(cosines[index])) / (sizes[index] or 1),
        ]
        for index, kind in enumerate(("only_first", "only_second"))
    ]
    roots = tuple(sentence.heads.index(-1) if sentence.heads else -1 for sentence in sentences)
    return [
        *conflicts,
        *(bool(count) * rest**2 for count in conflicts),
        *(value for both in zip(*sides, strict=True) for value in sorted(both)),
        max(cosines[0] + cosines[1], default=1.0),
        roots in alignment.links,
        _question_words(alignment.first) != _question_words(alignment.second),
    ]


def _unaligned_shares(sentence: Sentence, content: list[bool], linked: set[int]) -> list[float]:
    total, unaligned = dict.fromkeys(_CLASSES, 0), dict.fromkeys(_CLASSES, 0)
    for token, tag in enumerate(sentence.tags):
        if content[token] or tag.startswith("PRP"):
            for name in _BY_TAG.get(tag), _BY_RELATION.get(sentence.relations[token]):
                if name:
                    total[name] += 1
                    unaligned[name] += token not in linked
    return [unaligned[name] / (total[name] or 1) for name in _CLASSES]


def _best_cosines(
    sentences: tuple[Sentence, Sentence], spare: tuple[list[int], list[int]], vectors: WordVectors
) -> tuple[list[float], list[float]]:
    """For each spare word, its highest cosine with a spare word of the other sentence, or 0."""
    if not all(spare):
        return [0.0] * len(spare[0]), [0.0] * len(spare[1])
    units = [
        unit(vectors.embed([sentence.words[token] for token in tokens]).astype(float))
        for sentence, tokens in zip(sentences, spare, strict=True)
    ]
    # Rounding hides the last bits, which depend on the order of the two sentences.
    best = maxima(products(*units), (len(spare[0]), len(spare[1])))
    return best[0].clip(0, 1).round(6).tolist(), best[1].clip(0, 1).round(6).tolist()


def _question_words(sentence: Sentence) -> set[str]:
    """The wh-words that open the text, or any of them if it is a question."""
    words = sentence.words if "?" in sentence.words else sentence.words[:1]
    return {_QUESTION_WORDS[word] for word in map(str.lower, words) if word in _QUESTION_WORDS}
