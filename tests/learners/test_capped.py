import numpy as np
import pytest

from treesim.learners.capped import Capped
from treesim.learners.learner import Examples, build_learner, describe_learner


def test_only_flagged_rows_are_held_and_they_keep_their_order(tmp_path):
    gold = np.tile(np.linspace(0, 5, 21), 2)
    features = np.c_[gold, np.repeat([0, 1], 21)]
    capped = Capped({"kind": "ridge", "alpha": 1e-6}, column=1, start=3, limit=3.9)
    capped.fit(Examples(features, gold, np.arange(42) % 3), seed=0).save(tmp_path)
    loaded = build_learner(describe_learner(capped))
    loaded.load(tmp_path)
    free, held = loaded.predict(features).reshape(2, 21)
    assert free == pytest.approx(gold[:21], abs=1e-4)
    assert held[:13] == pytest.approx(gold[:13], abs=1e-4)
    assert held[16] == pytest.approx(3 + 0.9 * np.tanh(1 / 0.9), abs=1e-4)
    assert (np.diff(held) > 0).all()
    assert held.max() < 3.9
