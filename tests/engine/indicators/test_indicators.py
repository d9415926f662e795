import math

import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

import flocktui
from flocktui.engine.models.registry import make_model
from flocktui.engine.reproduction.thesis.curves import compactness_over_time, distance_over_time


def measure(birds, **parameters):
    return flocktui.measure(*np.array(birds, float).T, model="large", **parameters)


def arms(left, right):
    return [(45 * k, -30 * abs(k)) for k in range(-left, right + 1)]


@pytest.mark.parametrize(
    ("birds", "name"),
    [
        (arms(2, 4), "v"),
        (arms(2, 5), "j"),
        (arms(0, 5), "echelon"),
        ([(x, -y) for x, y in arms(3, 3)], "inverted_v"),
        (arms(2, 2) + [(x + 225, y - 5) for x, y in arms(2, 2)], "w"),
        (arms(3, 0) + [(x + 90, y) for x, y in arms(0, 3)], "compound"),
        (arms(2, 2) + [(x + 900, y) for x, y in arms(2, 2)], "split"),
        ([*arms(4, 4), (30, -75), (0, -120)], "branched"),
        ([(0, -30 * k) for k in range(6)], "cluster"),
    ],
)
def test_formation_names(birds, name):
    assert measure(birds).formation == name


def test_a_bifurcation_counts_its_two_nearest_segments():
    # One chain runs straight from (0, -80) to the leader. The other ends at the bifurcation.
    found = measure([(0, 0), (0, -40), (0, -80), (70, -60)])
    assert (found.segments, found.segment_distance) == (2, 0)
    # Now the bifurcation is 12 px off the chain that goes on, and on the one that ends.
    found = measure([(0, 0), (12, -40), (0, -80), (82, -60)])
    assert found.segment_distance == pytest.approx((12 + 0) / 2 / 4)


def test_distance_is_to_the_segment_and_not_to_its_line():
    found = measure([(0, 0), (0, -40), (0, 300)])
    assert (found.leaders, found.groups, found.compactness) == (2, 2, 340)
    assert found.segment_distance == 100


@pytest.mark.parametrize(
    ("birds", "leaders", "segments", "compactness"),
    [
        ([(0, 0)], 1, 0, 0),
        ([(0, 0), (30, -40)], 1, 1, 50),
        ([(0, 0), (300, 0), (600, 0)], 3, 0, 600),
        ([(5, 5)] * 4, 4, 0, 0),
    ],
)
def test_tiny_and_shapeless_flocks_have_defined_values(birds, leaders, segments, compactness):
    found = measure(birds)
    assert (found.leaders, found.segments, found.compactness) == (leaders, segments, compactness)
    assert found.formation == "cluster"
    assert math.isnan(found.segment_distance) == (segments == 0)
    assert np.isfinite([found.drag_saving, found.line_share, found.polarization]).all()


@given(
    st.integers(0, 10**6), st.integers(0, 300), st.integers(-9999, 9999), st.integers(-9999, 9999)
)
def test_indicators_do_not_change_under_translation_or_renumbering(seed, time, dx, dy):
    frame = flocktui.simulate(birds=12, search_angle=170, steps=300, seed=seed).isel(
        run=0, time=time
    )
    x, y = frame.x.values, frame.y.values
    expected = flocktui.measure(x, y)
    xr.testing.assert_identical(flocktui.measure(x + dx, y + dy), expected)
    order = np.random.default_rng(seed).permutation(12)
    renumbered = flocktui.measure(x[order], y[order])
    assert np.r_[order, -1][renumbered.follows].tolist() == expected.follows[order].values.tolist()
    xr.testing.assert_allclose(
        renumbered.drop_vars("follows"), expected.isel(bird=order).drop_vars("follows")
    )


def test_distance_over_time_is_to_the_final_segments():
    x = np.array([[30, 30, 30], [0, 0, 0]], float)
    y = np.array([[0, -40, -80]] * 2, float)
    assert distance_over_time(x, y, make_model({}).space()).tolist() == [30, 0]


def test_distance_over_time_ends_at_the_indicator():
    run = flocktui.simulate(search_angle=170).isel(run=0)
    distances = distance_over_time(run.x.values.T, run.y.values.T, make_model({}).space())
    assert distances[-1] == run.segment_distance


def test_compactness_over_time():
    x, y = np.array([[0, 30], [0, 30], [0, 120.0]]), np.array([[0, 40], [0, 40], [0, 50.0]])
    assert compactness_over_time(x, y, make_model({}).space()).tolist() == [50, 50, 130]


@pytest.mark.parametrize(
    "cell",
    [
        {},
        {"model": "small"},
        {"model": "flake"},
        {"model": "migrants", "arena_height": 60, "gust": 1},
    ],
)
def test_plain_python_gives_the_kernels_numbers(cell, monkeypatch):
    """A process's first few frames are measured without compiling."""
    runs = flocktui.simulate(**cell, birds=9, runs=12, steps=150, trajectories=0)
    measured = []
    for choose in (lambda kernel, _: kernel, lambda kernel, _: kernel.py_func):
        monkeypatch.setattr(
            "flocktui.engine.indicators.kernels.scores.compiled_if_worthwhile", choose
        )
        measured.append(flocktui.measure(runs))
    xr.testing.assert_identical(*measured)
