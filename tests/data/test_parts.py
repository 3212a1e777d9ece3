import pytest

import treesim
from treesim.data.benchmarks.checking import load_answers
from treesim.data.benchmarks.parts import in_part
from treesim.data.pairs import Answer
from treesim.errors import ConfigError

ANSWERS = [
    Answer(f"answer {it}", f"point {it}", question=f"question {it // 3}") for it in range(1200)
]


def test_the_parts_share_no_question_and_lose_no_answer():
    tuning, held_out = (in_part(ANSWERS, it) for it in ("tuning", "held_out"))
    assert len(tuning) + len(held_out) == len(in_part(ANSWERS, "all")) == len(ANSWERS)
    assert {it.question for it in tuning}.isdisjoint(it.question for it in held_out)
    assert len(held_out) / len(ANSWERS) == pytest.approx(0.25, abs=0.06)


def test_an_unknown_part_is_refused():
    with pytest.raises(ConfigError, match="one of all, tuning, held_out"):
        in_part(ANSWERS, "rest")


@pytest.mark.real_data
def test_bests_checker_knows_the_answers_that_tuned_its_adapter():
    model = treesim.load("best-checker").model
    assert model.has_seen(load_answers(part="tuning").train).all()
