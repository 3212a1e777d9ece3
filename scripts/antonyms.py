"""Rebuild the packaged antonym lists and their licence from WordNet: python scripts/antonyms.py"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product, takewhile
from pathlib import Path
from typing import Any

from synonyms import is_usual

from treesim.text.lexicons.opposites import ANTONYM_FILE, NEAR_ANTONYM_FILE
from treesim.text.lexicons.paraphrases import are_paraphrases
from treesim.text.lexicons.wordnet import load_wordnet
from treesim.text.vectors.lookup import cosine, pipeline_vectors

# A word's rarer senses would oppose it to words that it usually has nothing to do with.
LEADING_SENSES = {"n": 1, "v": 2, "a": 1, "s": 1, "r": 1}
# Opposites are used alike, so a low cosine betrays a rare sense. The least for each list:
SURE, NEAR = 0.6, 0.3


def usual_names(wordnet: Any, sense: Any) -> set[str]:
    """The words for which this is a leading sense, attested in WordNet's tagged corpus."""
    kind = sense.pos()
    return {
        lemma.name()
        for lemma in sense.lemmas()
        if sense in wordnet.synsets(lemma.name(), kind.replace("s", "a"))[: LEADING_SENSES[kind]]
        and lemma.count()
    }


def direct_antonyms(wordnet: Any) -> list[tuple[Any, Any]]:
    lemmas = (lemma for sense in wordnet.all_synsets() for lemma in sense.lemmas())
    return [(lemma, opposite) for lemma in lemmas for opposite in lemma.antonyms()]


def derived_pairs(ours: Iterable[Any], opposite: Any, kinds: str) -> Iterator[tuple[str, str]]:
    """WordNet opposes "loosening" to "tightening", but not "loosen" to "tighten"."""
    forms = [each for lemma in ours for each in lemma.derivationally_related_forms()]
    for both in product(forms, opposite.derivationally_related_forms()):
        kind, other = (each.synset().pos().replace("s", "a") for each in both)
        if kind == other and kind in kinds:
            yield both[0].name(), both[1].name()


def opposed_pairs(wordnet: Any, lemma: Any, opposite: Any) -> Iterator[tuple[str, str]]:
    """Direct antonyms, and each one against the usual synonyms of the other."""
    sense = lemma.synset()
    related = [sense, *sense.similar_tos()]
    names = {lemma.name()}.union(*(usual_names(wordnet, each) for each in related))
    yield from product(names, {opposite.name(), *usual_names(wordnet, opposite.synset())})


def close_forms(_wordnet: Any, lemma: Any, opposite: Any) -> Iterator[tuple[str, str]]:
    """No nouns, since "buyer" and "seller" tell of one event."""
    return derived_pairs([lemma], opposite, "va")


def near_pairs(wordnet: Any, lemma: Any, opposite: Any) -> Iterator[tuple[str, str]]:
    """The words like one antonym against those like the other, and what is derived from them."""
    ours, theirs = (
        [each for sense in (it.synset(), *it.synset().similar_tos()) for each in sense.lemmas()]
        for it in (lemma, opposite)
    )
    usual = [[it for it in each if is_usual(wordnet, it)] for each in (ours, theirs)]
    yield from ((a.name(), b.name()) for a, b in (*product(ours, [opposite]), *product(*usual)))
    yield from derived_pairs([lemma, *usual[0]], opposite, "nva")


def distinct(pairs: Iterable[tuple[str, str]]) -> set[tuple[str, str]]:
    plain = (pair for pair in pairs if all(name.isalpha() and name.islower() for name in pair))
    return {(min(pair), max(pair)) for pair in plain if pair[0] != pair[1]}


def write(path: Path, pairs: set[tuple[str, str]]) -> None:
    table = defaultdict(list)
    for word, other in sorted(pairs):
        table[word].append(other)
    lines = [f"{word}\t{' '.join(others)}\n" for word, others in table.items()]
    path.write_text("".join(lines), encoding="utf-8", newline="\n")
    print(f"Wrote {len(pairs):,} pairs to {path}")


def main() -> None:
    wordnet, vectors = load_wordnet(), pipeline_vectors("small")
    direct = direct_antonyms(wordnet)
    sure, derived, near = (
        distinct(pair for each in direct for pair in pairs_of(wordnet, *each))
        for pairs_of in (opposed_pairs, close_forms, near_pairs)
    )

    def used_alike(pairs: set[tuple[str, str]], least: float) -> set[tuple[str, str]]:
        known = (it for it in pairs if None not in map(vectors.find, it))
        close = (it for it in known if cosine(*vectors.embed(it)) >= least)
        return {it for it in close if not are_paraphrases(*it)}

    sure |= used_alike(derived, SURE)
    write(ANTONYM_FILE, sure)
    write(NEAR_ANTONYM_FILE, used_alike(near - sure, NEAR))
    with wordnet.open("data.adj") as file:
        header = takewhile(lambda line: line.startswith(" "), file)
        licence = "".join(line.strip().partition(" ")[2] + "\n" for line in header)
    ANTONYM_FILE.with_name("WORDNET_LICENSE").write_text(licence, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
