"""A sentence as the aligner sees it: hyphenated words whole, and dependencies collapsed."""

from functools import cached_property

from treesim.alignment.dependencies import collapse
from treesim.text.lexicons.words import is_content
from treesim.text.parsing.sentence import Sentence

Neighbours = list[list[tuple[int, str]]]

_CLASSES = {"VB": "verb", "NN": "noun", "JJ": "adjective", "RB": "adverb"}
_ENTITY_TYPES = {"PERSON": "person", "ORG": "organisation", "GPE": "location", "LOC": "location"}
_ENTITY_TYPES["PER"] = "person"  # in most other languages' pipelines


class View:
    """One value per word in each list. `tokens` maps a word back to the Sentence's tokens."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self.tokens = _join_hyphenated(sentence)
        self.written = self._joined(sentence.words)
        self.forms = [word.lower() for word in self.written]
        self.lemmas = [lemma.lower() for lemma in self._joined(sentence.lemmas)]
        self.tags = [sentence.tags[span[-1]] for span in self.tokens]
        self.content = list(map(is_content, self.lemmas))

    def __len__(self) -> int:
        return len(self.tokens)

    @cached_property
    def classes(self) -> list[str]:
        return [_CLASSES.get(tag[:2], "") for tag in self.tags]

    @cached_property
    def neighbours(self) -> tuple[Neighbours, Neighbours]:
        """Each word's parents and each word's children, with their relations."""
        word_of = [word for word, span in enumerate(self.tokens) for _ in span]
        parents: Neighbours = [[] for _ in self.tokens]
        children: Neighbours = [[] for _ in self.tokens]
        for head, dependent, relation in collapse(self.sentence):
            if word_of[head] != word_of[dependent]:
                parents[word_of[dependent]].append((word_of[head], relation))
                children[word_of[head]].append((word_of[dependent], relation))
        return parents, children

    def mentions(self) -> list[tuple[str, list[int]]]:
        """The type and words of each name. With no entities, runs of proper nouns are names."""
        mentions: list[tuple[str, list[int]]] = []
        if self.sentence.entities is None and {"NNP", "NNPS"}.isdisjoint(self.tags):
            return mentions
        for word, span in enumerate(self.tokens):
            if self.sentence.entities is None:
                kind, continues = "name" if self.tags[word].startswith("NNP") else None, True
            else:
                label = self.sentence.entities[span[0]]
                kind, continues = _ENTITY_TYPES.get(label[2:]), label.startswith("I")
            if kind and self.content[word]:
                last = mentions[-1] if mentions else None
                adjacent = last and (self.sentence.entities or last[1][-1] == word - 1)
                if last and adjacent and continues and last[0] == kind and word - last[1][-1] < 4:
                    last[1].append(word)
                else:
                    mentions.append((kind, [word]))
        return mentions

    def _joined(self, values: tuple[str, ...]) -> list[str]:
        if len(values) == len(self.tokens):
            return list(values)
        return ["".join(values[span.start : span.stop]) for span in self.tokens]


def _join_hyphenated(sentence: Sentence) -> list[range]:
    words, spaces = sentence.words, sentence.spaces
    if "-" not in words:
        return list(map(range, range(len(words)), range(1, len(words) + 1)))
    spans = []
    start = 0
    while start < len(words):
        end = start + 1
        while (
            end + 1 < len(words)
            and words[end] == "-"
            and not (spaces[end - 1] or spaces[end])
            and words[end - 1][-1:].isalnum()
            and words[end + 1][:1].isalnum()
        ):
            end += 2
        spans.append(range(start, end))
        start = end
    return spans
