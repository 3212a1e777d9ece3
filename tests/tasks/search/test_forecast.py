"""The forecast that chooses dedupe's pairs, against plain sums and made-up scores."""

import numpy as np
import pytest

import treesim
from treesim.encoders.matching import unit
from treesim.runtime import parallel
from treesim.tasks.search import leaders
from treesim.tasks.search.rounds import Rounds
from treesim.tasks.search.shortlist import forecast
from treesim.tasks.search.shortlist.clues import Clues
from treesim.tasks.search.shortlist.forecast import Forecast, Line

VECTORS = np.random.default_rng(0).normal(size=(60, 64)) * np.linspace(0.1, 0.3, 60)[:, None]


def embed(texts):
    return np.array([sum(VECTORS[int(word[1:])] for word in text.split()) for text in texts])


def made_up(seed, count, sizes=(3, 4, 5)):
    random = np.random.default_rng(seed)
    numbers = (random.choice(16, random.choice(sizes), replace=False) * 3 for _ in range(count))
    return [" ".join(f"w{it}" for it in own) for own in numbers]


@pytest.mark.parametrize("seed", range(3))
def test_clues_equal_plain_sums(seed):
    texts = made_up(seed, 8, sizes=(1, 2, 7))
    clues = Clues(embed, texts)
    clues.add(texts[:3]), clues.add(texts[3:])

    def lacking(text, other):
        ours, theirs = embed(text.split()), embed(other.split())
        gaps, weights = 1 - (unit(ours) @ unit(theirs).T).max(axis=1), np.linalg.norm(ours, axis=1)
        return np.log1p(gaps @ weights), np.average(gaps, weights=weights**2)

    for other, found in zip(texts[:7], clues.between(7, range(7)), strict=True):
        amounts, shares = zip(lacking(texts[7], other), lacking(other, texts[7]), strict=True)
        cosine = np.prod(unit(embed([texts[7], other])), axis=0).sum()
        assert found[:5] == pytest.approx([*sorted(amounts), *sorted(shares), cosine], abs=0.02)


def fitted(clues, scores):
    own = Forecast(4)
    for clue, score in zip(clues, scores, strict=True):
        own.learn([clue, 1], score)
    return own.line()


def test_the_limits_hold_for_pairs_that_the_line_has_not_seen():
    random = np.random.default_rng(0)
    clues = random.uniform(size=60_000)
    scores = 1 + 3 * clues + random.normal(0, 0.4, len(clues))
    line = fitted(clues[:10_000], scores[:10_000])
    forecasts = np.array([line.forecast([it, 1]) for it in clues])
    for limit, odds in zip(line[1:], forecast.ODDS, strict=True):
        assert 0.4 < odds * np.mean(scores - forecasts > 4 - limit) < 1.5
    assert np.mean(forecasts[scores >= 4] < line.possible) < 0.01
    assert fitted(clues[:500], scores[:500]) is None
    assert fitted(clues[:5000], scores[:5000].clip(max=3.9)) is None


def test_matches_that_no_clue_foretells_keep_every_pair_possible():
    clues = np.random.default_rng(0).uniform(size=20_000)
    scores = np.where(np.arange(len(clues)) % 600, 3 * clues, 5)
    line = fitted(clues, scores)
    assert line.possible <= line.forecast([np.sort(clues[::600])[1], 1])


def test_the_closest_is_always_scored_and_the_rest_by_their_forecasts():
    rounds, line = Rounds(4, 8, 0.7, 0.5, 3.5), Line([], possible=3, fair=3.4, likely=3.9)
    close = [(0.9 - it / 32, it) for it in range(9)]
    forecasts = dict(enumerate([1, 2, 3.1, 3.5, 3.95, 4, 4.1, 4.2, 4.3])) | {20: 3, 21: 2.9}
    shortlist = rounds.by_forecast(close, [20, 21], forecasts, line)
    assert rounds.wanted(shortlist, {}) == [0]
    assert rounds.wanted(shortlist, {0: 1}) == [8, 7, 6, 5, 20]
    scores = dict.fromkeys([0, 8, 7, 6, 5, 20], 1)
    assert rounds.wanted(shortlist, scores) == [4]
    assert rounds.wanted(shortlist, scores | {0: 3.6}) == [4, 3]


@pytest.fixture
def soon(monkeypatch):
    """The lines that were fitted, from fewer pairs than usual."""
    lines, fit = [], Forecast.line
    monkeypatch.setattr(forecast, "LEAST_PAIRS", 200)
    monkeypatch.setattr(forecast, "LEAST_MATCHES", 5)
    monkeypatch.setattr(Forecast, "line", lambda self: lines.append(fit(self)) or lines[-1])
    return lines


def test_fewer_pairs_find_as_many_matches_on_any_number_of_cores(soon, monkeypatch):
    texts = list(dict.fromkeys(made_up(0, 600, sizes=(4, 5, 6))))

    def follow(embed_words):
        counts = []

        def score(pairs):
            counts.append(len(pairs))
            sets = [[set(texts[it].split()) for it in pair] for pair in pairs]
            return [5 * len(a & b) / len(a | b) for a, b in sets]

        rounds = Rounds(4, 8, 0.7, 0.5, 3.5)
        found = leaders.Leaders(texts, lambda it: unit(embed(it)), score, rounds, embed_words)
        return found.follow(), int((~found.leads).sum()), sum(counts)

    (_, merged_without, pairs_without), (links, merged, pairs) = follow(None), follow(embed)
    assert merged >= merged_without > 50
    assert pairs < 0.9 * pairs_without
    monkeypatch.setattr(leaders, "_SHARE", 20)
    monkeypatch.setattr(parallel, "cores", lambda: 3)
    monkeypatch.setattr(parallel, "_can_fork", lambda: True)
    assert follow(embed)[0] == links


def test_a_forecast_finds_repeats_among_texts_that_differ_only_in_a_number(fast, soon):
    texts = [f"Order {70_001 + 13 * at} has not arrived." for at in range(120)]
    for at in range(0, 110, 10):
        texts.insert(at + at // 10 + 9, f"My order {70_001 + 13 * at} has not arrived yet.")
    texts += ["My order 70066 has not arrived yet.", "?", " ".join(f"x{it}" for it in range(99))]
    groups = treesim.dedupe(texts, model=fast)
    assert soon[-1]
    assert len(groups) == 120 + 2
