"""An analysis as either Tree-LSTM takes it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from safetensors.numpy import load_file, save_file

from treesim.alignment.similarity import Source
from treesim.data.pairs import gold_scores
from treesim.differences.difference import LEFTOVERS, Difference
from treesim.encoders.student import load_student
from treesim.features.alignment import shared_alignments
from treesim.features.analysis import Analysis
from treesim.features.differences import shared_differences
from treesim.resources.cache import cache_dir, new_cache_file
from treesim.resources.fingerprint import fingerprint
from treesim.resources.pipeline import Pipeline, pipeline_identity
from treesim.text.lexicons.ppdb import ppdb_identity
from treesim.text.parsing.parser import Parser, parser_version
from treesim.text.parsing.roles import ROLES, with_roles
from treesim.text.parsing.sentence import Sentence
from treesim.text.vectors.lookup import pipeline_vectors
from treesim.treelstm.aligned.inputs import ParsedPair, aligned_pairs
from treesim.treelstm.aligned.lexical import links_and_marks
from treesim.treelstm.aligned.pairs import MARKS, AlignedPairs
from treesim.treelstm.aligned.words import Weighted, WordTable, centred_vectors, word_table
from treesim.treelstm.kinds import NetworkInputs
from treesim.treelstm.settings import Settings
from treesim.treelstm.trees import Tree, TreePairs

# The length of a role's part of the paper network's input. A word vector's is about 6.
ROLE_STRENGTH = 8.0


@dataclass(frozen=True)
class InputMaker:
    """`similarity` and `entities` are the aligner's. `student` holds a student's weights."""

    settings: Settings
    similarity: Source
    entities: bool
    student: dict[str, np.ndarray] | None = None
    pipeline: Pipeline = "large"
    transformers: Mapping[str, Any] = field(default_factory=dict)  # each is a `WordStates`

    @property
    def aligns(self) -> bool:
        settings = self.settings
        return settings.aligned and (settings.links or settings.marks) and not settings.lexical

    def resources(self) -> dict[str, str]:
        listed = {"ppdb": ppdb_identity()} if self.aligns and self.similarity == "ppdb" else {}
        for name, each in self.transformers.items():
            listed[f"transformer {name}"] = each.pretrained.identity
        return {"parser": pipeline_identity(self.pipeline), **listed}

    def inputs(self, analysis: Analysis) -> NetworkInputs:
        if not self.settings.aligned:
            return tree_pairs(analysis, self.settings.relations)
        return self.of_readings(self.readings(analysis), analysis)

    def labelled(self, analysis: Analysis) -> NetworkInputs:
        """Aligning takes as long as training, so a sweep's jobs share it through the cache."""
        gold, settings = gold_scores(analysis.pairs), self.settings
        # A transformer's states have their own cache, and are too large to keep twice.
        if self.transformers or not (settings.aligned and analysis.parser.cache and len(analysis)):
            return replace(self.inputs(analysis), gold=gold)
        key = [
            analysis.texts,
            [settings.relations, settings.links, settings.marks, settings.lexical, settings.single],
            [self.similarity, self.entities],
            self.student,
            self.resources(),
            parser_version(self.pipeline),
            type(self),
        ]
        path = cache_dir("features") / f"nodes-{fingerprint(key)}.safetensors"
        if not path.is_file():
            arrays = vars(self.inputs(analysis))
            with new_cache_file(path) as draft:
                save_file({name: arrays[name] for name in arrays if name != "gold"}, draft)
        return AlignedPairs(**load_file(path), gold=gold)

    def readings(self, analysis: Analysis) -> list[ParsedPair]:
        if self.settings.lexical:
            return [self.listed(*pair) for pair in analysis.sentences]
        readings = [ParsedPair(*pair) for pair in analysis.sentences]
        options = self.similarity, self.entities
        if self.aligns and self.entities and not analysis.parser.entities:
            # A recipe learns what an adopted network needs only after it has chosen its parser.
            parser = Parser(True, analysis.parser.cache, pipeline=self.pipeline)
            analysis = Analysis(analysis.pairs, parser)
        if self.settings.links:
            for row, alignment in enumerate(shared_alignments(analysis, *options)):
                readings[row] = readings[row]._replace(links=alignment.links)
        if self.settings.marks:
            for row, differences in enumerate(shared_differences(analysis, *options)):
                readings[row] = readings[row]._replace(marks=_marks(differences))
        return readings

    def listed(self, first: Sentence, second: Sentence) -> ParsedPair:
        links, marks = links_and_marks(first, second)
        return ParsedPair(first, second, links * self.settings.links, marks * self.settings.marks)

    def of_readings(self, readings: Sequence[ParsedPair], analysis: Analysis) -> AlignedPairs:
        """`analysis` holds what the transformers have read already."""
        states = None
        if self.transformers:
            pairs = [(each.first, each.second) for each in readings]
            states = zip(
                *(it.states(pairs, analysis) for it in self.transformers.values()), strict=True
            )
        return aligned_pairs(readings, self.word_table, self.settings, states)

    def word_table(self, words: Sequence[str]) -> WordTable:
        vectors = self._student_vectors if self.student else centred_vectors
        return word_table(words, vectors, self.pipeline)

    def _student_vectors(self, words: Sequence[str], pipeline: Pipeline) -> Weighted:
        table = load_student(self.student or {}, pipeline, self.settings.single).vectors(words)
        return table, np.linalg.norm(table, axis=1)


def _marks(differences: Sequence[Difference]) -> list[tuple[int, int, str]]:
    return [
        (side, token, each.kind if each.kind in MARKS else "spare")
        for each in differences
        if each.kind in MARKS or each.kind in LEFTOVERS
        for side, tokens in enumerate((each.first, each.second))
        for token in tokens
    ]


def tree_pairs(analysis: Analysis, relations: bool) -> TreePairs:
    """With `relations`, the role of a node's edge to its parent joins its word as input.

    The role then shapes every gate of the node, and so all that it sends along that edge.
    """
    rows: dict[tuple[str, int], int] = {}

    def tree(sentence: Sentence) -> Tree:
        heads, roles = with_roles(sentence) if relations else (sentence.heads, [0] * len(sentence))
        # Empty text becomes one unknown word.
        inputs = list(zip(sentence.words, roles, strict=True)) or [("", 0)]
        words = [rows.setdefault(each, len(rows)) for each in inputs]
        return Tree(np.array(words), np.array(heads or [-1]))

    first = [tree(sentence) for sentence, _ in analysis.sentences]
    second = [tree(sentence) for _, sentence in analysis.sentences]
    table = pipeline_vectors(analysis.parser.pipeline).embed([word for word, _ in rows])
    if relations:
        marks = ROLE_STRENGTH * np.eye(len(ROLES), dtype=np.float32)
        table = np.hstack([table, marks[[role for _, role in rows]]])
    return TreePairs(first, second, table)
