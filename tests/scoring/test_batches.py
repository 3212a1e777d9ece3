"""A matrix product rounds a row by its place in the batch, and each processor has its own way."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest

SCORES = """
import json, treesim
from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.encoders import student

student.REMEMBERED = 0  # so that each batch works out its own word vectors
scorer, pairs = treesim.load("fast"), load_benchmark("sample").train[:60]
alone = [scorer.score([pair])[0] for pair in pairs]
print(json.dumps([alone, list(scorer.score(pairs)), list(scorer.score(pairs[::-1])[::-1])]))
"""


@pytest.mark.slow
@pytest.mark.parametrize("kernel", [{}, {"OPENBLAS_CORETYPE": "Nehalem"}], ids=["own", "old"])
def test_fast_gives_a_pair_one_score_in_any_batch(kernel):
    printed = subprocess.check_output([sys.executable, "-c", SCORES], env=os.environ | kernel)
    alone, *together = json.loads(printed)
    np.testing.assert_allclose(together, [alone, alone], rtol=0, atol=1e-9)
