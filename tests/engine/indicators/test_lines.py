from functools import partial

import numpy as np
import pytest
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import pdist, squareform

import flocktui

measure = partial(flocktui.measure, model="large")


def plain_line_share(x, y):
    points = x + 1j * y
    tree = minimum_spanning_tree(squareform(pdist(np.c_[x, y]))).toarray()
    tree[tree > 3 * np.median(tree[tree > 0])] = 0
    paths = [[bird] for bird in range(len(x))]
    for _ in range(3):
        paths = [[*path, to] for path in paths for to in np.flatnonzero((tree + tree.T)[path[-1]])]

    def straight(path):
        links = np.diff(points[path])
        return (np.abs(np.angle(links[1:] / links[:-1], deg=True)) <= 30).all()

    return len({bird for path in paths if straight(path) for bird in path}) / len(x)


def test_against_a_plain_version():
    random = np.random.default_rng(1)
    for birds in [*range(4, 30)] * 4:
        x, y = random.random((2, birds)) * [[900], [random.choice([20, 100, 900])]]
        assert measure(x, y).line_share == plain_line_share(x, y)


def test_a_v_is_all_line_at_any_scale():
    k = np.arange(-5, 6)
    for scale in (1, 45, 1000):
        assert measure(k * scale, -np.abs(k) * scale).line_share == 1


def test_three_in_a_row_are_no_line_and_a_straggler_is_on_none():
    assert measure([0, 1, 2], [0, 0, 0]).line_share == 0
    assert measure([0, 1, 2, 3, 7], [0] * 5).line_share == 0.8


def test_random_positions():
    x, y = np.random.default_rng(1).random((2, 2000, 20)) * 768
    assert measure(x, y).line_share.mean() == pytest.approx(0.25, abs=0.03)
