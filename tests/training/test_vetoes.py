import numpy as np

from treesim.training.vetoes import PRECISION, Proposal, fit_veto


def proposals(case, telling, count=300):
    """Half are right. The evidence says which only as far as it is `telling`."""
    chance = np.random.default_rng(0)
    return [
        Proposal(
            case,
            {"constant": 1.0, "hint": telling * (row % 2 - 0.5) + chance.normal()},
            bool(row % 2),
            f"source {row % 3}",
        )
        for row in range(count)
    ]


def test_a_case_is_earned_only_as_far_as_it_is_nearly_always_right():
    given = proposals("negation", 4) + proposals("list", 0) + proposals("code", 0, 10)
    veto, earned = fit_veto(given, None)
    right = np.array([each.right for each in given])
    assert right[:300][earned[:300]].mean() >= PRECISION
    assert earned[:300].sum() > 130
    assert not earned[300:600].any()
    assert earned[600:].all()  # values that were read need no model
    sure = {"constant": 1.0, "hint": 3.0}
    assert [veto.earns(case, sure) for case in ("negation", "list")] == [True, False]


def test_what_holds_in_one_source_alone_earns_nothing():
    given = [
        each._replace(right=each.right != (each.source == "source 0"))
        for each in proposals("roles", 8)
        if each.source != "source 2"
    ]
    assert not fit_veto(given, None)[1].any()


def test_one_threshold_keeps_the_likelier_half_of_a_case_that_is_never_sure():
    given = proposals("negation", 0.7)
    right = np.array([each.right for each in given])
    veto, earned = fit_veto(given, None, 0.5)
    assert veto.thresholds == {"any": 0.5}
    assert right[earned].mean() > 0.6 > 0.4 > right[~earned].mean()
