"""Varied English pairs for a model to label. None of their text forbids commercial use."""

import random
from collections.abc import Iterable, Sequence

from treesim.data import pools
from treesim.data.benchmarks import answers, facts, paraphrases, rewordings, translations
from treesim.data.benchmarks.corpora import sick_pairs, year_pairs
from treesim.data.benchmarks.jobs import FIVE_JOBS, JOBS
from treesim.data.neighbours import near_pairs
from treesim.data.overlap import sentence_key
from treesim.data.pairs import Pair

_RESTRICTED = ("MSRpar", "MSRvid")
# Characters. A longer text costs the teacher more than it teaches.
_LONGEST = 500
LONG_LINE = 70


def unlabelled_pairs() -> list[Pair]:
    """A pair's subset says where it comes from. No text is one of `test_sentences`."""
    sts, lines = _sts_pairs(), list(pools.unrestricted_english())
    students, trivia = answers.scientsbank_pairs("train"), answers.triviaqa_pairs("train")
    intents = [*paraphrases.banking_questions(), *paraphrases.clinc_questions()]
    translated = (row for code in ("es", "tr") for row in pools.parallel(code))
    sources = {
        "sts": _texts(sts),
        "sts_neighbours": _near([text for pair in _texts(sts) for text in pair], 7000),
        "news_neighbours": _near([it for it in lines if len(it) > LONG_LINE], 3000),
        "neighbours": _near([it for it in lines if 25 < len(it) <= LONG_LINE], 4000),
        "question_neighbours": _near([it for it in lines if it.endswith("?")], 5000),
        "one_translation": _sharing(translated, 6000),
        "intent_neighbours": _near([text for text, _ in intents], 5000),
        "one_intent": _sharing(intents, 4000),
        "students": _texts(students),
        "one_question": _sharing(_texts(students), 2000),
        "trivia": _texts(trivia),
        "post_edits": _sample(_texts(translations.post_edit_pairs()), 8000),
        "paws": _texts(paraphrases.paws_pairs("train")),
        "entailments": _texts(it for it in _protocol_pairs() if it.gold),
    }
    banned = banned_sentences()
    return [
        Pair(first.strip(), second.strip(), subset=name, domain=name)
        for name, texts in sources.items()
        for first, second in texts
        if all(len(it) <= _LONGEST and sentence_key(it) not in banned for it in (first, second))
    ]


def english_texts() -> list[str]:
    """Each distinct text of the same sources, and of the rewordings, in a fixed order."""
    pairs = [*_sts_pairs(), *_protocol_pairs(), *facts.wikipedia_pairs()]
    pairs += [*answers.scientsbank_pairs("train"), *translations.post_edit_pairs()]
    pairs += [pair for name in rewordings.FILES for pair in rewordings.written_pairs(name)]
    texts = [text for pair in _texts(pairs) for text in pair]
    texts += [it for it, _ in (*paraphrases.banking_questions(), *paraphrases.clinc_questions())]
    texts += [english for code in ("es", "tr") for english, _ in pools.parallel(code)]
    distinct = dict.fromkeys(map(str.strip, [*texts, *pools.unrestricted_english()]))
    banned = banned_sentences()
    return [it for it in distinct if 0 < len(it) <= _LONGEST and sentence_key(it) not in banned]


def banned_sentences() -> set[str]:
    """SMTeuroparl's training file repeats two pairs of MSRpar."""
    return test_sentences() | _keys(it for it in _released_pairs() if it.domain == "MSRpar")


def test_sentences() -> set[str]:
    """Of STS 2016, SICK and the five jobs."""
    jobs = (pair for name in FIVE_JOBS for pair in JOBS[name].test())
    return _keys([*year_pairs(2016), *sick_pairs("test"), *jobs])


def _released_pairs() -> list[Pair]:
    return [pair for year in range(2012, 2016) for pair in year_pairs(year, unscored=True)]


def _sts_pairs() -> list[Pair]:
    return [pair for pair in _released_pairs() if pair.domain not in _RESTRICTED]


def _protocol_pairs() -> list[Pair]:
    return [pair for name in facts.PROTOCOL_NAMES for pair in facts.entailment_pairs(name)]


def _keys(pairs: Iterable[Pair]) -> set[str]:
    return {sentence_key(text) for texts in _texts(pairs) for text in texts}


def _texts(pairs: Iterable[Pair]) -> list[Sequence[str]]:
    return [(pair.first, pair.second) for pair in pairs]


def _sample(items: list, count: int) -> list:
    return random.Random(0).sample(items, min(count, len(items)))


def _near(texts: Sequence[str], count: int) -> list[Sequence[str]]:
    texts = _sample(list(dict.fromkeys(texts)), 30_000)
    return [(texts[row], texts[other]) for row, other in near_pairs(texts, count, reach=4)]


def _sharing(rows: Iterable[Sequence[str]], count: int) -> list[Sequence[str]]:
    """Texts that have the same key, such as an intent or a translation, whatever their words."""
    groups: dict[str, list[str]] = {}
    for text, key in _sample(rows := list(rows), len(rows)):
        groups.setdefault(key, []).append(text)
    pairs = [pair for it in groups.values() for pair in zip(it[::2], it[1::2], strict=False)]
    return _sample(pairs, count)
