"""Stages 1, 2 and 7 of the word aligner of Sultan, Bethard and Sumner (2014)."""

from collections import defaultdict
from collections.abc import Callable

from treesim.alignment.similarity import Link, Paraphrases, similar_words
from treesim.text.sentence import Sentence
from treesim.text.words import is_content

WINDOW = 3
SIMILARITY_WEIGHT = 0.9
FINAL_MARKS = {".", "!"}


class Alignment:
    """The links between two sentences so far."""

    def __init__(self, first: Sentence, second: Sentence) -> None:
        self.first, self.second = first, second
        self.content = [[is_content(lemma) for lemma in side.lemmas] for side in (first, second)]
        self.links: set[Link] = set()
        self.linked: tuple[set[int], set[int]] = (set(), set())

    def link_if_free(self, i: int, j: int) -> None:
        if i not in self.linked[0] and j not in self.linked[1]:
            self.links.add((i, j))
            self.linked[0].add(i)
            self.linked[1].add(j)

    def proportions(self, weight: Callable[[str], float] = lambda _: 1.0) -> tuple[float, float]:
        """The share of each sentence's content words that are aligned, by their lemmas' weight."""
        shares = []
        for side, sentence in enumerate((self.first, self.second)):
            weights = [
                weight(lemma) if content else 0.0
                for lemma, content in zip(sentence.lemmas, self.content[side], strict=True)
            ]
            shares.append(sum(weights[i] for i in self.linked[side]) / (sum(weights) or 1))
        return shares[0], shares[1]


def align_sentences(first: Sentence, second: Sentence, paraphrases: Paraphrases) -> Alignment:
    alignment = Alignment(first, second)
    _link_final_punctuation(alignment)
    _link_identical_runs(alignment)
    _link_by_neighbourhood(alignment, similar_words(first, second, paraphrases))
    return alignment


def _link_final_punctuation(alignment: Alignment) -> None:
    first, second = alignment.first.words, alignment.second.words
    for back_first, back_second in (1, 1), (2, 1), (1, 2), (2, 2):
        i, j = len(first) - back_first, len(second) - back_second
        if min(i, j) < 0:
            continue
        equal_ends = back_first == back_second == 1 and first[i] == second[j]
        if equal_ends or {first[i], second[j]} <= FINAL_MARKS:
            alignment.link_if_free(i, j)
            return


def _link_identical_runs(alignment: Alignment) -> None:
    positions = defaultdict(list)
    for j, word in enumerate(alignment.second.words):
        positions[word.lower()].append(j)
    run_from: dict[Link, int] = {}
    for i, word in reversed(list(enumerate(alignment.first.words))):
        for j in positions.get(word.lower(), ()):
            run_from[i, j] = 1 + run_from.pop((i + 1, j + 1), 0)
    for (i, j), length in sorted(run_from.items(), key=lambda run: (-run[1], run[0])):
        if length >= 2 and any(alignment.content[0][i : i + length]):
            for step in range(length):
                alignment.link_if_free(i + step, j + step)


def _link_by_neighbourhood(alignment: Alignment, similar: dict[Link, float]) -> None:
    content = alignment.content
    similar = {
        (i, j): value for (i, j), value in similar.items() if content[0][i] and content[1][j]
    }
    steps = [step for step in range(-WINDOW, WINDOW + 1) if step]

    def rank(link: Link) -> float:
        i, j = link
        evidence = sum(similar.get((i + a, j + b), 0.0) for a in steps for b in steps)
        return SIMILARITY_WEIGHT * similar[link] + (1 - SIMILARITY_WEIGHT) * evidence

    for i, j in sorted(similar, key=lambda link: (-rank(link), link)):
        alignment.link_if_free(i, j)
