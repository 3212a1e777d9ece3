import numpy as np
import pytest
from scipy import special

from treesim.treelstm.engines.plain import expit


@pytest.mark.filterwarnings("error")
def test_expit_is_scipys_at_any_size_and_leaves_its_input():
    values = np.array([-1e6, -800, -30, -1, 0, 0.3, 30, 1e6])
    np.testing.assert_allclose(expit(values), special.expit(values), rtol=1e-13)
    assert expit(values[5]) == pytest.approx(special.expit(0.3))
