import random
from itertools import combinations, pairwise

import pytest

from treesim.reports.compare.word_layout import GAP, VISIBLE, centres


def test_linked_words_face_each_other_by_hand():
    assert centres(([40, 40, 40], [60, 20]), [(0, 0), (2, 1)]) == [[30, 80, 130], [30, 130]]


def test_rows_that_fit_are_centred_rather_than_pushed_out_of_sight():
    assert centres(([400, 400], [400, 400]), [(0, 1), (1, 0)]) == [[200, 610], [200, 610]]
    assert centres(([600, 600], [600, 600]), [(0, 1), (1, 0)]) == [[300, 910], [300, 910]]


@pytest.mark.parametrize("seed", range(30))
def test_boxes_never_overlap_and_as_many_links_as_possible_are_upright(seed):
    rng = random.Random(seed)
    widths = [[rng.randrange(34, 200) for _ in range(rng.randrange(1, 9))] for _ in range(2)]
    links = {tuple(rng.randrange(len(row)) for row in widths) for _ in range(7)}
    widths[0].append(2 * VISIBLE)
    rows = centres(widths, links)
    for row, sizes in zip(rows, widths, strict=True):
        assert row[0] >= sizes[0] / 2
        for (one, a), (other, b) in pairwise(zip(row, sizes, strict=True)):
            assert other - one >= (a + b) / 2 + GAP
    most = max(
        size
        for size in range(len(links) + 1)
        for chosen in combinations(sorted(links), size)
        if all(a[0] < b[0] and a[1] < b[1] for a, b in pairwise(chosen))
    )
    assert sum(rows[0][i] == rows[1][j] for i, j in links) == most
