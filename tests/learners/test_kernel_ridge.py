import numpy as np
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import StandardScaler

from treesim.learners.kernel_ridge import KernelRidge
from treesim.learners.learner import Examples
from treesim.learners.linear import Ridge

random = np.random.default_rng(0)
FEATURES, NEW = random.uniform(size=(150, 4)), random.uniform(0.1, 0.9, size=(30, 4))
GOLD = np.sin(5 * FEATURES[:, 0]) + FEATURES[:, 1] + random.normal(0, 0.05, 150)
EXAMPLES = Examples(FEATURES, GOLD, np.arange(150) % 3)


def test_with_every_pair_as_a_point_it_solves_the_dual_problem():
    scaler, gamma, alpha = StandardScaler().fit(FEATURES), 0.3, 2.0
    rows, new = scaler.transform(FEATURES), scaler.transform(NEW)
    ones = np.ones((150, 1))
    penalised = rbf_kernel(rows, gamma=gamma) + 2 * gamma * alpha * np.eye(150)
    solved = np.linalg.solve(np.block([[penalised, ones], [ones.T, 0]]), [*GOLD, 0])
    expected = rbf_kernel(new, rows, gamma=gamma) @ solved[:-1] + solved[-1]
    predicted = KernelRidge(alpha, gamma, points=150).fit(EXAMPLES, 0).predict(NEW)
    np.testing.assert_allclose(predicted, expected, atol=0.01)


def test_a_wide_kernel_is_plain_ridge():
    wide, plain = KernelRidge(30, gamma=1e-4).fit(EXAMPLES, 0), Ridge(30).fit(EXAMPLES, 0)
    np.testing.assert_allclose(wide.predict(NEW), plain.predict(NEW), atol=0.01)


def test_a_tuned_one_follows_a_curve_and_reloads(tmp_path):
    KernelRidge(gamma=0.2, points=80).fit(EXAMPLES, 0).save(tmp_path)
    (reloaded := KernelRidge(gamma=0.2)).load(tmp_path)
    assert np.abs(reloaded.predict(NEW) - np.sin(5 * NEW[:, 0]) - NEW[:, 1]).mean() < 0.1
