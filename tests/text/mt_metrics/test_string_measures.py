import math
import random
from types import SimpleNamespace

import numpy as np
import pytest
import sacrebleu
from nltk.stem.snowball import EnglishStemmer
from nltk.translate.meteor_score import single_meteor_score
from nltk.translate.nist_score import sentence_nist
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import jaccard_score
from sklearn.metrics.pairwise import cosine_similarity

from treesim.text.lexicons.wordnet import load_wordnet
from treesim.text.mt_metrics import meteor as meteor_module
from treesim.text.mt_metrics import ngram_similarity, nist
from treesim.text.mt_metrics.meteor import meteor
from treesim.text.mt_metrics.translation_scores import MAX_WORDS_FOR_SHIFTS, bleu_scores, chrf, ter

WORDS = ["the", "dog", "dogs", "runs", "running", "car", "automobile", "big", "large"]


@pytest.fixture(params=range(12))
def pair(request):
    """Two lists of five words or more, which share a run of words."""
    generator = random.Random(request.param)
    first = generator.choices(WORDS, k=generator.randint(6, 14))
    extra = generator.choices(WORDS, k=generator.randint(2, 6))
    return first, extra + first[: generator.randint(3, 6)]


def test_ngrams_match_scikit_learn(pair):
    values = ngram_similarity.ngram_similarities(*pair)
    found = dict(zip(ngram_similarity.COLUMNS, values, strict=True))
    for unit in "char", "word":
        for order in 2, 3, 4, 5:
            counter = CountVectorizer(analyzer=unit, ngram_range=(order, order))
            counts = counter.fit_transform(map(" ".join, pair)).toarray()
            assert found[f"{unit}{order}_cosine"] == pytest.approx(cosine_similarity(counts)[0, 1])
            assert found[f"{unit}{order}_jaccard"] == pytest.approx(jaccard_score(*(counts > 0)))


def test_cognates_and_length_ratio():
    first, second = ["the", "nation", "paid", "12345"], ["national", "pay", "12346"]
    # Of nati, paid, 12345 and 12346, one is shared. The texts have 21 and 18 characters.
    assert ngram_similarity.ngram_similarities(first, second)[-2:] == [1 / 4, 18 / 21]


def test_nist_matches_nltk(pair):
    found = dict(zip(nist.COLUMNS, nist.nist_scores(*pair), strict=True))
    directions = pair, pair[::-1]
    cumulative = [
        np.mean([sentence_nist([one], other, order) for one, other in directions])
        for order in range(1, 6)
    ]
    relative = [
        sentence_nist([one], other) / sentence_nist([one], one) for one, other in directions
    ]
    assert [found[f"cumulative{n}"] for n in range(1, 6)] == pytest.approx(cumulative)
    assert [found[f"individual{n}"] for n in range(2, 6)] == pytest.approx(np.diff(cumulative))
    assert found["relative"] == pytest.approx(np.mean(relative))


def test_nist_of_texts_shorter_than_its_longest_ngram():
    # One of two words matches, and it carries one bit.
    assert nist.nist_scores(["a", "b"], ["a", "c"]) == [0.5] * 6 + [0.0] * 4


def test_meteors_exact_and_stem_stages_match_nltk(pair):
    no_synonyms = SimpleNamespace(synsets=lambda word: [])
    expected = [
        single_meteor_score(pair[1], pair[0], stemmer=stemmer, wordnet=no_synonyms)
        for stemmer in (SimpleNamespace(stem=str), EnglishStemmer())
    ]
    assert meteor(*pair, ["exact", "stem"])[1:] == pytest.approx(expected)


@pytest.mark.wordnet
def test_meteors_synonym_stage_matches_nltk(pair):
    # NLTK looks up the synonyms of stems, so its stemmer is switched off.
    expected = single_meteor_score(
        pair[1], pair[0], stemmer=SimpleNamespace(stem=str), wordnet=load_wordnet()
    )
    assert meteor(*pair, ["exact", "synonym"])[-1] == pytest.approx(expected)


def test_meteors_paraphrase_stage_and_overall_score(monkeypatch):
    monkeypatch.setattr(meteor_module, "load_ppdb", lambda: {"kids": {"children"}})
    overall, exact, paraphrase = meteor(
        ["the", "kids", "sang"], ["the", "children", "slept"], ["exact", "paraphrase"]
    )
    assert exact == pytest.approx(1 / 3 * (1 - 0.5))
    assert paraphrase == pytest.approx(2 / 3 * (1 - 0.5 / 2**3))
    assert overall == pytest.approx((0.25 + 0.6 * 0.75) / 1.75 * (1 - 0.5 / 2**3))


def test_bleu_chrf_and_ter_match_sacrebleu(pair):
    shorter, longer = map(" ".join, sorted(pair, key=lambda words: (len(words), words)))
    directions = (shorter, [longer]), (longer, [shorter])
    bleu = sorted(sacrebleu.sentence_bleu(*each).score / 100 for each in directions)
    assert bleu_scores(*pair) == pytest.approx(bleu)
    for each in directions:
        assert chrf(*pair) == pytest.approx(sacrebleu.sentence_chrf(*each, beta=1).score / 100)
    assert ter(*pair) == pytest.approx(sacrebleu.sentence_ter(shorter, [longer]).score / 100)


@pytest.mark.parametrize(
    ("length", "edits"), [(MAX_WORDS_FOR_SHIFTS, 1), (MAX_WORDS_FOR_SHIFTS + 1, 2)]
)
def test_a_moved_word_is_one_edit_until_the_text_is_too_long_for_shifts(length, edits):
    words = [f"w{number}" for number in range(length)]
    assert math.isclose(ter(words, [*words[1:5], words[0], *words[5:]]), edits / length)
